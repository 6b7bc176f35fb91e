# Builds the target tercet_misuse in BUILD, and fails unless the compiler gives each message that SOURCE lists.
execute_process(COMMAND ${CMAKE_COMMAND} --build ${BUILD} --target tercet_misuse
                OUTPUT_VARIABLE output ERROR_VARIABLE output)
file(READ ${SOURCE} source)
string(REGEX MATCHALL "expected [^\n]*" messages "${source}")
if(NOT messages)
  message(FATAL_ERROR "${SOURCE} lists no messages")
endif()
foreach(message ${messages})
  if(NOT output MATCHES "tercet: ${message}")
    message(FATAL_ERROR "The compiler did not say \"${message}\":\n${output}")
  endif()
endforeach()
