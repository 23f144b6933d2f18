# clprog_warnings(<target>): the project's warnings, for the target's own sources only.
function(clprog_warnings target)
    if(CMAKE_CXX_COMPILER_ID MATCHES "GNU|Clang")
        target_compile_options(${target} PRIVATE -Wall -Wextra -Wpedantic -Wshadow -Wconversion)
    endif()
    if(CMAKE_CXX_COMPILER_ID MATCHES "Clang")
        # GCC leaves these out of -Wconversion in C++; both compilers hold the code to one rule.
        target_compile_options(${target} PRIVATE -Wno-sign-conversion)
    endif()
    set_target_properties(${target} PROPERTIES COMPILE_WARNING_AS_ERROR ${CLPROG_WARNINGS_AS_ERRORS})
endfunction()
