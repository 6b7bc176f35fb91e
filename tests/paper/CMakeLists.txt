add_executable(tercet_paper_tests ../support/main.cpp algorithms_test.cpp)
tercet_target_settings(tercet_paper_tests)
target_link_libraries(tercet_paper_tests PRIVATE tercet_paper_algorithms tercet_paper_problems GTest::gtest)
gtest_discover_tests(tercet_paper_tests ${discovery} TEST_FILTER -Large* PROPERTIES LABELS paper)
gtest_discover_tests(tercet_paper_tests ${discovery} TEST_FILTER Large* PROPERTIES LABELS large RESOURCE_LOCK memory)

add_executable(tercet_paper_study_tests study_test.cpp)
tercet_target_settings(tercet_paper_study_tests)
target_link_libraries(tercet_paper_study_tests PRIVATE tercet_paper_host GTest::gtest_main)
target_include_directories(tercet_paper_study_tests PRIVATE ${PROJECT_SOURCE_DIR}/paper ${PROJECT_SOURCE_DIR}/core)
target_compile_definitions(tercet_paper_study_tests PRIVATE PAPER_STUDY="$<TARGET_FILE:tercet_paper_study>"
                                                            PAPER_REPRODUCE="${PROJECT_SOURCE_DIR}/paper/reproduce")
add_dependencies(tercet_paper_study_tests tercet_paper_study)
gtest_discover_tests(tercet_paper_study_tests ${discovery} PROPERTIES LABELS paper)
