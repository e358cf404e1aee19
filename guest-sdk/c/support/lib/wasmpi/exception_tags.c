/* The WebAssembly tags that `throw` and longjmp raise. clang only refers to them. */
#define DEFINE_TAG(name) __asm__(".tagtype " #name " i32\n.weak " #name "\n" #name ":")

DEFINE_TAG(__cpp_exception);
DEFINE_TAG(__c_longjmp);
