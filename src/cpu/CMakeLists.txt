target_sources(rollcast_host PRIVATE host_engine.cpp host_memory.cpp)

# Builds loops/ for one lane type, into the namespace rollcast::cpu::<name>.
function(rollcast_add_loops name)
  add_library(rollcast_${name} OBJECT
    loops/bandits.cpp loops/learners.cpp loops/rollouts.cpp loops/steps.cpp loops/table.cpp)
  target_include_directories(rollcast_${name} PRIVATE ${PROJECT_SOURCE_DIR}/src)
  target_link_libraries(rollcast_${name} PRIVATE rollcast_settings)
  target_compile_definitions(rollcast_${name} PRIVATE ROLLCAST_ISA=${name})
  target_sources(rollcast_static PRIVATE $<TARGET_OBJECTS:rollcast_${name}>)
  target_sources(rollcast_host INTERFACE $<TARGET_OBJECTS:rollcast_${name}>)
endfunction()

# The same, with the instructions that the other arguments enable, for a lane type of this many
# vectors. With none it has one lane.
function(rollcast_add_x86_loops name vectors)
  rollcast_add_loops(${name})
  if(vectors GREATER 0)
    # Only Highway's headers are used, and under a sanitizer its own checks would need its library.
    target_include_directories(rollcast_${name} SYSTEM PRIVATE
      $<TARGET_PROPERTY:hwy::hwy,INTERFACE_INCLUDE_DIRECTORIES>)
    target_compile_definitions(rollcast_${name} PRIVATE
      ROLLCAST_VECTORS=${vectors} HWY_COMPILE_ONLY_STATIC HWY_IS_DEBUG_BUILD=0)
  endif()
  # Optimised in every build type: a shared function that is not inlined could be linked into
  # code for other processors.
  target_compile_options(rollcast_${name} PRIVATE -O2 ${ARGN})
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # By default GCC keeps structs of vectors in memory, and copies them 16 bytes at a time.
    target_compile_options(rollcast_${name} PRIVATE
      --param=sra-max-scalarization-size-Ospeed=4096 -mmove-max=512)
    # Reordering Philox's chains of exclusive ors lengthens them.
    target_compile_options(rollcast_${name} PRIVATE -fno-tree-reassoc)
  endif()
endfunction()

rollcast_add_loops(scalar)
if(ROLLCAST_X86_LOOPS)
  set(avx2 -mavx2 -mbmi -mbmi2 -mfma -mf16c -maes -mpclmul)
  set(avx512 ${avx2} -mavx512f -mavx512cd -mavx512vl -mavx512dq -mavx512bw)
  rollcast_add_x86_loops(avx512 4 ${avx512})
  rollcast_add_x86_loops(avx2 4 ${avx2})
  rollcast_add_x86_loops(avx2_16 2 ${avx2})
  rollcast_add_x86_loops(avx2_8 1 ${avx2})
  if(CMAKE_CXX_COMPILER_ID STREQUAL GNU)
    # Its templates are also the scalar loops', so none may be left out of line, as Clang would.
    rollcast_add_x86_loops(avx2_1 0 ${avx2})
    set_source_files_properties(host_engine.cpp TARGET_DIRECTORY rollcast_host
                                PROPERTIES COMPILE_DEFINITIONS ROLLCAST_AVX2_TAILS)
  endif()
  # Agents hold many more numbers at once than there are registers.
  set_source_files_properties(loops/bandits.cpp loops/learners.cpp PROPERTIES
    COMPILE_OPTIONS "$<$<CXX_COMPILER_ID:GNU>:-fschedule-insns$<SEMICOLON>-fsched-pressure>")
  target_compile_definitions(rollcast_host PRIVATE ROLLCAST_X86_LOOPS)
endif()
