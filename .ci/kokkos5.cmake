# Shortens the build against Kokkos 5. The targets that link it, which makes them C++20, are optimised less.
# The others keep the flags of the main build, so that the compiler cache has their objects.
add_compile_options("$<$<IN_LIST:cxx_std_20,$<TARGET_PROPERTY:COMPILE_FEATURES>>:-O1>")
