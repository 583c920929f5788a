# The program, its window, and the documents that are made from its tables.
eaves_glob_sources(sample_sources samples)
add_library(eaves-samples STATIC ${sample_sources})
target_include_directories(eaves-samples PUBLIC samples)
target_link_libraries(eaves-samples PUBLIC eaves m)

set(window_folder ${CMAKE_INSTALL_LIBDIR}/eaves)
file(RELATIVE_PATH bin_to_lib ${CMAKE_INSTALL_FULL_BINDIR} ${CMAKE_INSTALL_FULL_LIBDIR})

eaves_glob_sources(cli_sources cli cli/shoot cli/viewer)
list(FILTER cli_sources EXCLUDE REGEX "cli/main\\.c$")
add_library(eaves-commands STATIC ${cli_sources})
target_link_libraries(eaves-commands PUBLIC eaves-samples eaves-io eaves-gpu PkgConfig::jansson
    Threads::Threads ${CMAKE_DL_LIBS})
target_include_directories(eaves-commands PUBLIC cli)
set_source_files_properties(cli/viewer/toolkit.c PROPERTIES
    COMPILE_DEFINITIONS INSTALLED_WINDOW_FOLDER="${bin_to_lib}/eaves")
add_executable(eaves-cli cli/main.c)
set_target_properties(eaves-cli PROPERTIES OUTPUT_NAME eaves INSTALL_RPATH $ORIGIN/${bin_to_lib})
target_link_libraries(eaves-cli PRIVATE eaves-commands)

include(cmake/web.cmake)

# Only 'eaves view' loads it, so that nothing else needs a window system.
add_library(eaves-window MODULE cli/viewer/toolkit/window.c cli/viewer/toolkit/widgets.cpp)
set_target_properties(eaves-window PROPERTIES PREFIX "")
target_include_directories(eaves-window PRIVATE cli include)
target_link_libraries(eaves-window PRIVATE PkgConfig::window Vulkan::Vulkan)
eaves_limit_exports(eaves-window)
add_dependencies(eaves-cli eaves-window)

eaves_glob_sources(describe_sources cli/describe)
add_executable(eaves-describe ${describe_sources})
target_link_libraries(eaves-describe PRIVATE eaves-commands)
set(documents ${PROJECT_BINARY_DIR}/documents)
file(MAKE_DIRECTORY ${documents})
add_custom_command(
    OUTPUT ${documents}/eaves.1 ${documents}/eaves.bash ${documents}/_eaves ${documents}/eaves.fish
           ${documents}/config.schema.json
    COMMAND eaves-describe
    WORKING_DIRECTORY ${documents}
    DEPENDS eaves-describe
    VERBATIM)
add_custom_target(eaves-documents ALL DEPENDS ${documents}/eaves.1)
