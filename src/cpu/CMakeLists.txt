target_sources(rollcast_host PRIVATE host_engine.cpp host_memory.cpp scalar_loops.cpp)

# Builds `source` for one instruction set, into the namespace rollcast::cpu::<name>.
function(rollcast_add_loops name source)
  add_library(rollcast_${name} OBJECT ${source})
  target_include_directories(rollcast_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  # Only Highway's headers are used.
  target_include_directories(rollcast_${name} SYSTEM PRIVATE
    $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
  target_link_libraries(rollcast_${name} PRIVATE rollcast_settings)
  target_compile_definitions(rollcast_${name} PRIVATE ROLLCAST_ISA=${name} HWY_COMPILE_ONLY_STATIC)
  # Optimised in every build type: a shared function that is not inlined could be linked into
  # code for other processors.
  target_compile_options(rollcast_${name} PRIVATE -O2 ${ARGN})
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU AND CMAKE_CXX_COMPILER_VERSION VERSION_GREATER_EQUAL 12)
    # By default GCC keeps structs of vectors in memory, and copies them 16 bytes at a time.
    target_compile_options(rollcast_${name} PRIVATE
      --param=sra-max-scalarization-size-Ospeed=4096 -mmove-max=512 -mstore-max=512)
    # Reordering Philox's chains of exclusive ors lengthens them.
    target_compile_options(rollcast_${name} PRIVATE -fno-tree-reassoc)
  endif()
  target_sources(rollcast PRIVATE $<TARGET_OBJECTS:rollcast_${name}>)
  target_sources(rollcast_host INTERFACE $<TARGET_OBJECTS:rollcast_${name}>)
endfunction()

if(ROLLCAST_SIMD AND CMAKE_SYSTEM_PROCESSOR MATCHES "x86_64|AMD64")
  find_package(hwy REQUIRED CONFIG)
  set(avx2 -mavx2 -mbmi -mbmi2 -mfma -mf16c -maes -mpclmul)
  set(avx512 ${avx2} -mavx512f -mavx512vl -mavx512dq -mavx512bw)
  foreach(isa avx2 avx512)
    rollcast_add_loops(${isa} simd_loops.cpp ${${isa}})
    # Agents hold many more numbers at once than there are registers.
    rollcast_add_loops(${isa}_agents simd_agents.cpp ${${isa}}
      "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns$<SEMICOLON>-fsched-pressure>")
  endforeach()
  target_compile_definitions(rollcast_host PRIVATE ROLLCAST_X86_LOOPS)
endif()
