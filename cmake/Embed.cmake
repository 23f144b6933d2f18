# clprog_embed(<target> FUNCTION <ns::name> BASE_DIR <dir> FILES <file>...)
#
# Embeds text files in the target. A generated source defines
#     std::span<const std::pair<std::string_view, std::string_view>> ns::name();
# which lists each file's path relative to BASE_DIR and its contents, sorted by path. The caller declares it.
# Relative FILES are taken from BASE_DIR.
function(clprog_embed target)
    cmake_parse_arguments(PARSE_ARGV 1 arg "" "FUNCTION;BASE_DIR" "FILES")
    cmake_path(ABSOLUTE_PATH arg_BASE_DIR NORMALIZE)
    set(files "")
    foreach(file IN LISTS arg_FILES)
        cmake_path(ABSOLUTE_PATH file BASE_DIRECTORY ${arg_BASE_DIR} NORMALIZE)
        list(APPEND files ${file})
    endforeach()
    list(SORT files)

    string(MAKE_C_IDENTIFIER ${arg_FUNCTION} stem)
    set(manifest ${CMAKE_CURRENT_BINARY_DIR}/embedded/${stem}.txt)
    set(output ${CMAKE_CURRENT_BINARY_DIR}/embedded/${stem}.cpp)
    set(script ${CMAKE_CURRENT_FUNCTION_LIST_DIR}/WriteEmbedded.cmake)
    # The manifest changes only with the list, so removing a file regenerates the source too.
    file(CONFIGURE OUTPUT ${manifest} CONTENT "@files@" @ONLY)
    add_custom_command(
        OUTPUT ${output}
        COMMAND ${CMAKE_COMMAND} -Dfunction=${arg_FUNCTION} -Dbase_dir=${arg_BASE_DIR} -Dmanifest=${manifest}
                -Doutput=${output} -P ${script}
        DEPENDS ${files} ${manifest} ${script}
        COMMENT "Embedding the files of ${arg_FUNCTION}"
        VERBATIM)
    target_sources(${target} PRIVATE ${output})
endfunction()
