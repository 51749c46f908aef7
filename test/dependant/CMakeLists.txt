cmake_minimum_required(VERSION 3.16)
project(dependant)

find_package(ament_cmake REQUIRED)
find_package(face_behaviour REQUIRED)

add_executable(write_stimulus write_stimulus.cpp)
target_compile_features(write_stimulus PRIVATE cxx_std_17)
target_link_libraries(write_stimulus ${face_behaviour_TARGETS})

install(TARGETS write_stimulus DESTINATION lib/${PROJECT_NAME})
install(PROGRAMS read_stimulus.py DESTINATION lib/${PROJECT_NAME})
ament_package()
