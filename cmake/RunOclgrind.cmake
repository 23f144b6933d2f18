# Runs `command` under `oclgrind`, which exits with 0 whatever it finds.
cmake_minimum_required(VERSION 3.25)

set(ENV{CLPROG_DEVICE} oclgrind)
# Oclgrind empties a log file for each new context, so it logs to a pipe, and the program prints to standard error.
execute_process(COMMAND sh -c "exec \"$@\" 3>&1 1>&2" sh ${oclgrind} --data-races --log /dev/fd/3 ${command}
                OUTPUT_VARIABLE findings RESULT_VARIABLE status)
if(NOT findings STREQUAL "")
    message(FATAL_ERROR "Oclgrind reports:\n${findings}")
elseif(status EQUAL 77)
    message("Some cases were skipped under Oclgrind.")
elseif(NOT status EQUAL 0)
    message(FATAL_ERROR "The program failed under Oclgrind: ${status}")
endif()
