# These link Tercet::core alone, which shows that it needs no solver.
tercet_add_tests(tercet_core_tests kokkos
  fold_axis_test.cpp
  fold_field_test.cpp
  fold_test.cpp
  formula_features_test.cpp
  formula_kernel_test.cpp
  formula_text_test.cpp
  formula_views_test.cpp
  monoid_test.cpp
  quadrature_campaign_test.cpp
  quadrature_families_test.cpp
  quadrature_rounding_test.cpp
  quadrature_rules_test.cpp
  quadrature_scales_test.cpp
  quadrature_test.cpp
  top_k_accumulator_test.cpp
  top_k_test.cpp)
target_link_libraries(tercet_core_tests PRIVATE Tercet::core)

gtest_discover_tests(tercet_core_tests ${discovery} TEST_FILTER -Team*:Thorough* PROPERTIES LABELS core)
gtest_discover_tests(tercet_core_tests ${discovery} TEST_FILTER Thorough* PROPERTIES LABELS thorough)
# The GPU's kernels, with teams of CPU threads.
gtest_discover_tests(tercet_core_tests ${discovery} TEST_FILTER Team*
                     PROPERTIES LABELS core RUN_SERIAL TRUE ENVIRONMENT OMP_NUM_THREADS=4)
# An unknown name must not throw from inside a kernel.
foreach(isa baseline avx2 unknown)
  add_test(NAME instructions.${isa}.core COMMAND tercet_core_tests --gtest_filter=Formula*:Monoids*:TopK*)
  set_tests_properties(instructions.${isa}.core PROPERTIES ENVIRONMENT TERCET_ISA=${isa} LABELS instructions)
endforeach()

# scripts/fuzz runs this. It is compiled here too, so that it keeps up with the parser and is linted.
add_library(tercet_formula_fuzz OBJECT formula_fuzz.cpp)
tercet_target_settings(tercet_formula_fuzz)
target_link_libraries(tercet_formula_fuzz PRIVATE Tercet::core)
