cmake_minimum_required(VERSION 3.16)
project(face_behaviour)

find_package(ament_cmake REQUIRED)
find_package(ament_cmake_python REQUIRED)
find_package(rosidl_default_generators REQUIRED)
find_package(std_msgs REQUIRED)

rosidl_generate_interfaces(${PROJECT_NAME}
  action/Express.action
  action/Say.action
  msg/Blendshapes.msg
  msg/CrowdFrame.msg
  msg/CrowdStimulus.msg
  msg/Cue.msg
  msg/ExpressGoal.msg
  msg/ExpressStatus.msg
  msg/Face.msg
  msg/Faces.msg
  msg/Landmarks.msg
  msg/Mood.msg
  msg/Playback.msg
  msg/Reaction.msg
  msg/Sound.msg
  msg/Step.msg
  msg/Stimulus.msg
  msg/Utterance.msg
  srv/Forget.srv
  srv/LoadCharacter.srv
  DEPENDENCIES std_msgs
)

# The generated messages have already claimed this package's name from
# ament_python_install_package, so the sources are installed into the same folder, after them.
ament_get_python_install_dir(python_dir)
install(DIRECTORY face_behaviour/ DESTINATION "${python_dir}/${PROJECT_NAME}"
  PATTERN "__pycache__" EXCLUDE PATTERN "*.pyc" EXCLUDE)
install(DIRECTORY config DESTINATION "${python_dir}/${PROJECT_NAME}")
install(DIRECTORY msg/ DESTINATION "${python_dir}/${PROJECT_NAME}/msg_files")
install(DIRECTORY config launch DESTINATION share/${PROJECT_NAME}
  PATTERN "__pycache__" EXCLUDE PATTERN "*.pyc" EXCLUDE)

# Writes an executable that calls `main` of a module, with the Python that the messages are for.
function(add_python_executable name module arguments destination)
  set(file "${CMAKE_CURRENT_BINARY_DIR}/executables/${name}")
  configure_file(resource/executable.py.in "${file}" @ONLY)
  install(PROGRAMS "${file}" DESTINATION ${destination})
endfunction()

foreach(node perception mind animator servos avatar tracker voice web composed crowd)
  add_python_executable(${node} nodes.main "\"${node}\"" lib/${PROJECT_NAME})
endforeach()
add_python_executable(face-behaviour cli.main "" bin)

if(BUILD_TESTING)
  find_package(ament_cmake_pytest REQUIRED)
  # With CI set, a test fails for want of an extra or of data, and rosdep installs neither.
  # Humble's pytest 6 ignores setup.cfg's `pythonpath`.
  ament_add_pytest_test(pytest test
    APPEND_ENV "PYTHONPATH=${CMAKE_CURRENT_SOURCE_DIR}/test"
    ENV CI= OPENBLAS_NUM_THREADS=1 TIMEOUT 3600 WORKING_DIRECTORY "${CMAKE_CURRENT_SOURCE_DIR}")
endif()

ament_export_dependencies(rosidl_default_runtime)
ament_package()
