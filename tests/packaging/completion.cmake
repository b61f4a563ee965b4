# Asks each shell that is installed to complete some lines with the scripts in USAGE.
function(expect shell script wanted)
  find_program(${shell}_program ${shell})
  if(NOT ${shell}_program)
    return()
  endif()
  execute_process(COMMAND ${${shell}_program} -c "${script}" WORKING_DIRECTORY ${USAGE} OUTPUT_VARIABLE out
                  ERROR_VARIABLE out OUTPUT_STRIP_TRAILING_WHITESPACE)
  if(NOT out MATCHES "${wanted}")
    message(SEND_ERROR "${shell}: expected ${wanted} from\n${script}\nbut got\n${out}")
  endif()
endfunction()

# The last word of `line` is the one to complete.
function(expect_completion line word)
  string(REGEX MATCH "^[^ ]+" program "${line}")
  expect(bash "source ${program}.bash; COMP_WORDS=(${line}); n=$((\${#COMP_WORDS[@]} - 1)); COMP_CWORD=$n
               _${program} ${program} \${COMP_WORDS[n]} \${COMP_WORDS[n - 1]}; echo \${COMPREPLY[*]}" "^${word}$")
  expect(fish "source ${program}.fish; complete -C '${line}' | cut -f1" "(^|\n)${word}(\n|$)")
  # zsh completes only in a terminal.
  expect(zsh "zmodload zsh/zpty; zpty shell zsh -f
              zpty -w shell 'autoload compinit; compinit -uD; _x() { source ./${program}.zsh }; compdef _x ${program}'
              zpty -w shell $'${line}\\t\\C-aecho \\C-e; exit'; zpty -r shell" "${word}")
endfunction()

expect_completion("passlens-cli red" reduce)
expect_completion("passlens-cli check model.pb --exp" --expect)
expect_completion("passlens-cli steps model.pb --pipeline tos" tosa)
expect_completion("passlens --scr" --screenshot)
expect_completion("passlens --theme da" dark)
