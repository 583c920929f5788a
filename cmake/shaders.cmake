# Compiles each shader in a folder to "spirv/NAME.STAGE.inc", the words of a C array.
function(eaves_embed_shaders target folder)
    file(GLOB shaders CONFIGURE_DEPENDS ${folder}/*.comp ${folder}/*.vert ${folder}/*.frag)
    file(GLOB included CONFIGURE_DEPENDS ${folder}/*.glsl ${folder}/*.h src/laws/*.h)
    file(MAKE_DIRECTORY ${PROJECT_BINARY_DIR}/generated/spirv)
    foreach(shader ${shaders})
        get_filename_component(name ${shader} NAME)
        set(output ${PROJECT_BINARY_DIR}/generated/spirv/${name}.inc)
        add_custom_command(
            OUTPUT ${output}
            COMMAND ${GLSLANG} --quiet --target-env vulkan1.2 -I${PROJECT_SOURCE_DIR}/src
                    -x -o ${output} ${shader}
            DEPENDS ${shader} ${included}
            COMMENT "Compiling ${name}"
            VERBATIM)
        target_sources(${target} PRIVATE ${output})
    endforeach()
    target_include_directories(${target} PRIVATE ${PROJECT_BINARY_DIR}/generated)
endfunction()

# Makes "include/eaves/weather.glsl" in the build folder, from the renderer's own source.
function(eaves_add_host_include target)
    file(GLOB included CONFIGURE_DEPENDS src/render/shaders/surface* src/laws/*.h)
    set(output ${PROJECT_BINARY_DIR}/include/eaves/weather.glsl)
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -DROOT=${PROJECT_SOURCE_DIR}/src -DSOURCE=render/shaders/surface.glsl
                -DOUTPUT=${output} -P ${PROJECT_SOURCE_DIR}/cmake/flatten_glsl.cmake
        DEPENDS ${included} ${PROJECT_SOURCE_DIR}/cmake/flatten_glsl.cmake
        VERBATIM)
    add_custom_target(${target} ALL DEPENDS ${output})
endfunction()
