# llama-cpp-python turns on llama.cpp's helper library, which it never loads and which takes minutes to compile.
set(LLAMA_BUILD_COMMON OFF)
