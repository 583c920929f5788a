# The three libraries, each shared and static from the same objects.
include(cmake/shaders.cmake)

# It changes only if include/abi.txt is broken, and not with the release's number.
set(eaves_abi 0)
configure_file(cmake/exports.map.in exports.map @ONLY)

function(eaves_limit_exports target)
    target_link_options(${target} PRIVATE LINKER:--version-script=${PROJECT_BINARY_DIR}/exports.map)
    set_property(TARGET ${target} APPEND PROPERTY LINK_DEPENDS ${PROJECT_BINARY_DIR}/exports.map)
endfunction()

function(eaves_glob_sources variable)
    list(TRANSFORM ARGN APPEND "/*.c" OUTPUT_VARIABLE c_globs)
    list(TRANSFORM ARGN APPEND "/*.cpp" OUTPUT_VARIABLE cpp_globs)
    file(GLOB sources CONFIGURE_DEPENDS ${c_globs} ${cpp_globs})
    set(${variable} ${sources} PARENT_SCOPE)
endfunction()

# Each library carries its own hidden copy of the base room.
eaves_glob_sources(base_sources src/base)
list(FILTER base_sources EXCLUDE REGEX "exports\\.c$")
add_library(eaves-base OBJECT ${base_sources})
target_include_directories(eaves-base PUBLIC include src)
target_link_libraries(eaves-base PUBLIC OpenMP::OpenMP_C)

# An archive has no hidden names, so the objects are joined, and our own names made local.
function(eaves_add_archive name objects)
    set(joined ${PROJECT_BINARY_DIR}/generated/${name}.o)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated)
    add_custom_command(
        OUTPUT ${joined}
        COMMAND ${CMAKE_LINKER} -r -o ${joined} "${objects}"
        COMMAND ${CMAKE_OBJCOPY} --wildcard --localize-symbol=ea_* ${joined}
        DEPENDS ${name}-objects eaves-base "${objects}"
        COMMAND_EXPAND_LISTS VERBATIM)
    add_library(${name}-static STATIC ${joined})
    set_target_properties(${name}-static PROPERTIES OUTPUT_NAME ${name} LINKER_LANGUAGE C)
endfunction()

# ROOMS are folders of source. NEEDS are the files or names of other people's libraries, which the
# installed package can give as they are.
function(eaves_add_library name)
    cmake_parse_arguments(PARSE_ARGV 1 given "" "" "ROOMS;NEEDS")
    eaves_glob_sources(sources ${given_ROOMS})
    add_library(${name}-objects OBJECT ${sources})
    target_link_libraries(${name}-objects PRIVATE eaves-base)
    set(objects $<TARGET_OBJECTS:${name}-objects> $<TARGET_OBJECTS:eaves-base>)

    add_library(${name} SHARED ${objects})
    eaves_limit_exports(${name})
    set_target_properties(${name} PROPERTIES VERSION ${PROJECT_VERSION} SOVERSION ${eaves_abi})
    eaves_add_archive(${name} "${objects}")

    set(needs ${given_NEEDS} ${OpenMP_C_LIBRARIES} m)
    set_target_properties(${name} PROPERTIES EAVES_NEEDS "${needs}")
    foreach(kind "" -static)
        add_library(eaves::${name}${kind} ALIAS ${name}${kind})
        target_include_directories(${name}${kind} INTERFACE
            $<BUILD_INTERFACE:${PROJECT_SOURCE_DIR}/include>)
        target_link_libraries(${name}${kind} PRIVATE ${needs})
        if(NOT name STREQUAL "eaves")
            target_link_libraries(${name}${kind} PUBLIC eaves${kind})
        endif()
    endforeach()
    set(eaves_libraries ${eaves_libraries} ${name} PARENT_SCOPE)
endfunction()

set(eaves_libraries "")
eaves_add_library(eaves
    ROOMS src/scene src/weather src/surface src/water src/land src/ageing src/world
    NEEDS ${EMBREE_LIBRARY})
target_sources(eaves-objects PRIVATE src/base/exports.c)
target_compile_definitions(eaves-objects PRIVATE EAVES_VERSION_TEXT="${PROJECT_VERSION}")
target_link_libraries(eaves-objects PRIVATE eaves-embree)

if(EAVES_BUILD_IO)
    eaves_add_library(eaves-io
        ROOMS src/io src/bake
        NEEDS ${jansson_LINK_LIBRARIES} ${formats_LINK_LIBRARIES} ${TINYEXR_LIBRARY}
              ${MESHOPT_LIBRARY} ${cxx_runtime})
    target_link_libraries(eaves-io-objects PRIVATE PkgConfig::jansson PkgConfig::formats)
endif()

if(EAVES_BUILD_GPU)
    eaves_add_library(eaves-gpu ROOMS src/gpu src/render)
    foreach(target eaves-gpu-objects eaves-gpu eaves-gpu-static)
        target_link_libraries(${target} PUBLIC Vulkan::Vulkan)
    endforeach()
    eaves_embed_shaders(eaves-gpu-objects src/gpu/shaders)
    eaves_embed_shaders(eaves-gpu-objects src/render/shaders)
    eaves_add_host_include(eaves-glsl)
    add_dependencies(eaves-gpu-objects eaves-glsl)
    set(eaves_GLSL_DIR ${PROJECT_BINARY_DIR}/include CACHE INTERNAL "Holds eaves/weather.glsl")
endif()
