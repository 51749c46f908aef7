// Writes a Stimulus to standard output, as YAML.

#include <iostream>

#include <face_behaviour/action/say.hpp>
#include <face_behaviour/msg/stimulus.hpp>
#include <face_behaviour/srv/forget.hpp>
#include <rosidl_typesupport_cpp/message_type_support.hpp>

int main() {
  using face_behaviour::msg::Stimulus;
  Stimulus stimulus;
  stimulus.label = "gift";
  std::cout << face_behaviour::msg::to_yaml(stimulus);

  // What a publisher needs of the package's libraries.
  return rosidl_typesupport_cpp::get_message_type_support_handle<Stimulus>() ? 0 : 1;
}
