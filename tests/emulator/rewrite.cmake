# Writes SOURCE to TARGET with CUDA's own syntax replaced, for the host's compiler. Lines keep their
# numbers.
file(READ ${SOURCE} text)
string(REGEX REPLACE "([a-z_]+(<[^<>]*>)?)[ \n]*<<<([^;]*)>>>" "emulator::launch(\\1, \\3)" text "${text}")
string(REGEX REPLACE "extern __shared__ ([a-z0-9]+) ([a-z_]+)\\[\\]"
       "auto *\\2 = static_cast<\\1 *>(emulator::dynamic_shared_memory())" text "${text}")
file(WRITE ${TARGET} "#line 1 \"${SOURCE}\"\n${text}")
