// Writes a Stimulus to standard output, as the middleware would send it.

#include <cstdio>

#include <face_behaviour/action/say.hpp>
#include <face_behaviour/msg/stimulus.hpp>
#include <face_behaviour/srv/forget.hpp>
#include <rmw/rmw.h>
#include <rosidl_typesupport_cpp/message_type_support.hpp>

int main() {
  using face_behaviour::msg::Stimulus;
  Stimulus stimulus;
  stimulus.label = "gift";

  auto bytes = rmw_get_zero_initialized_serialized_message();
  const auto allocator = rcutils_get_default_allocator();
  const auto *type = rosidl_typesupport_cpp::get_message_type_support_handle<Stimulus>();
  if (rmw_serialized_message_init(&bytes, 0, &allocator) != RMW_RET_OK ||
      rmw_serialize(&stimulus, type, &bytes) != RMW_RET_OK) {
    return 1;
  }
  std::fwrite(bytes.buffer, 1, bytes.buffer_length, stdout);
}
