file(GLOB kernels CONFIGURE_DEPENDS *.cu)
add_library(rollcast_kernels OBJECT ${kernels})
target_link_libraries(rollcast_kernels PRIVATE rollcast_settings CCCL::CCCL)

target_sources(rollcast_static PRIVATE $<TARGET_OBJECTS:rollcast_kernels>)
target_link_libraries(rollcast_static PRIVATE CUDA::cudart_static)
# Uncompressed, the machine code for three cards would take the GPU bundle past its limit.
target_compile_options(rollcast_kernels PRIVATE $<$<COMPILE_LANGUAGE:CUDA>:-Xfatbin=-compress-all>)
