# Compiles three C++ libraries of generated messages as one file each, since most of the time
# goes to headers that all of them include. Pass it as -DCMAKE_PROJECT_INCLUDE=….
# CMAKE_UNITY_BUILD would join the other libraries too, which then do not compile.
function(join_cpp_sources)
  foreach(library cpp fastrtps_c fastrtps_cpp)
    set(target ${PROJECT_NAME}__rosidl_typesupport_${library})
    if(TARGET ${target})
      set_target_properties(${target} PROPERTIES UNITY_BUILD ON UNITY_BUILD_BATCH_SIZE 0)
    endif()
  endforeach()
endfunction()

cmake_language(DEFER CALL join_cpp_sources)
