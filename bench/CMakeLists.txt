eaves_glob_sources(bench_sources .)
add_executable(eaves-bench ${bench_sources})
target_link_libraries(eaves-bench PRIVATE eaves-samples eaves-io eaves-gpu eaves-embree)
target_include_directories(eaves-bench PRIVATE ../src)
