/* Calls all of libspvet.h. It runs in the folder of the shaders. */
#include <pthread.h>
#include <spvet.h> /* The drop-in's header has no name in common with it. */
#include <string.h>

#include "files.h"

#define SAME(text, expected) (strcmp(text, expected) == 0)
#define FAILS(call, status, cause) CHECK((call) == (status) && strstr(spvet_last_error(), cause))

static spvet_checker* vulkan_checker(void) {
  spvet_checker* checker = spvet_checker_create();
  CHECK(spvet_checker_set(checker, "target-env", spvet_khronos_env_name(SPV_ENV_VULKAN_1_1)) == SPVET_OK);
  return checker;
}

static void a_report_can_be_walked(const spvet_checker* checker) {
  const spvet_file files[] = {read_file("sized.comp.spv"), read_file("faulty.spvasm")};
  spvet_report* report;
  CHECK(spvet_check_files(checker, files, 2, &report) == SPVET_INVALID);
  const spvet_module* module = spvet_report_module(report, 1);
  CHECK(SAME(module->path, "faulty.spvasm") && SAME(module->name, "") && module->errors == 2 && module->warnings == 0);
  CHECK(module->lowest_vulkan == 0 && !module->needs[0]);
  CHECK(spvet_report_module(report, 0)->errors == 0 && !spvet_report_module(report, 2));

  const spvet_finding *unplaced = spvet_report_finding(report, 0), *negation = spvet_report_finding(report, 1);
  CHECK(SAME(unplaced->rule, "location-missing") && strstr(unplaced->vuids[0], "VUID-") && *unplaced->specification);
  CHECK(unplaced->place->source.line == 0 && SAME(unplaced->place->source.file, ""));
  CHECK(SAME(negation->rule, "operand-type") && strstr(negation->message, "%half") && !negation->vuids[0]);
  CHECK(negation->severity == SPVET_SEVERITY_ERROR && negation->khronos_result == SPV_ERROR_INVALID_DATA);
  CHECK(negation->module == 1 && negation->help && negation->notes && !spvet_report_finding(report, 2));

  const spvet_place* place = negation->place;
  CHECK(place->instruction == 17 && place->offset > 17 && place->operand_word == 3 && strstr(place->label, "f32"));
  CHECK(SAME(place->input.file, "faulty.spvasm") && place->input.line == 22 && place->input.column == 28);
  CHECK(SAME(place->source.file, "lit.frag") && place->source.line == 2 && strstr(place->source.text, "-half"));
  CHECK(strstr(negation->related[0]->input.text, "OpConstant") && *negation->related[0]->label);

  CHECK(spvet_report_render(report, SPVET_FORMAT_JSON) == spvet_report_render(report, SPVET_FORMAT_JSON));
  FAILS(spvet_report_render(report, SPVET_FORMAT_PROFILE), NULL, "no requirements");
  FAILS(spvet_report_render(report, (spvet_format)-1), NULL, "no format");
  spvet_report_destroy(report);
}

static void words_are_a_binary_in_either_byte_order(const spvet_checker* checker) {
  uint32_t swapped[WORDS(valid)];
  for (size_t i = 0; i < WORDS(valid); i++) swapped[i] = __builtin_bswap32(valid[i]);
  CHECK(spvet_check_words(checker, NULL, swapped, WORDS(swapped), NULL) == SPVET_OK);

  const char text[96] = "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450 ;";
  uint32_t words[WORDS(text)];
  memcpy(words, text, sizeof text);
  spvet_checker* universal = spvet_checker_create();
  CHECK(spvet_check_files(universal, &(spvet_file){NULL, words, strlen(text)}, 1, NULL) == SPVET_OK);
  CHECK(spvet_check_words(universal, NULL, words, strlen(text) / 4, NULL) == SPVET_INVALID);
  spvet_checker_destroy(universal);

  spvet_report* report;
  CHECK(spvet_check_words(checker, NULL, NULL, 0, &report) == SPVET_INVALID);
  CHECK(spvet_report_finding(report, 0)->place->instruction == SPVET_NO_INSTRUCTION);
  CHECK(SAME(spvet_report_module(report, 0)->path, "-"));
  spvet_report_destroy(report);
}

static void options_go_by_name(const spvet_checker* original) {
  const spvet_file sized = read_file("sized.comp.spv"), faulty = read_file("faulty.spvasm");
  spvet_checker* checker = spvet_checker_copy(original);
  CHECK(spvet_checker_set(checker, "spec-const", "7=0") == SPVET_OK);
  CHECK(spvet_check_files(checker, &sized, 1, NULL) == SPVET_INVALID);
  CHECK(spvet_check_files(original, &sized, 1, NULL) == SPVET_OK);
  spvet_checker_destroy(checker);

  spvet_report* report;
  checker = spvet_checker_copy(original);
  CHECK(spvet_checker_set(checker, "warn", "operand-type,location-missing") == SPVET_OK);
  CHECK(spvet_checker_set(checker, "error-limit", "1") == SPVET_OK);
  CHECK(spvet_check_files(checker, &faulty, 1, &report) == SPVET_OK && spvet_report_module(report, 0)->warnings == 2);
  CHECK(spvet_report_finding(report, 0)->severity == SPVET_SEVERITY_WARNING && !spvet_report_finding(report, 1));
  spvet_report_destroy(report);

  FAILS(spvet_checker_set(checker, "scalar-layout", "true"), SPVET_BAD_VALUE, "did you mean `scalar-block-layout`");
  FAILS(spvet_checker_set(checker, "strict", "\xff"), SPVET_BAD_VALUE, "expected `true` or `false`");
  CHECK(!spvet_khronos_env_name(SPV_ENV_WEBGPU_0));
  spvet_checker_destroy(checker);
}

static void each_device_has_its_verdict(void) {
  const spvet_file sized = read_file("sized.comp.spv");
  const spvet_file devices[] = {read_file("workstation.json"), read_file("phone.json")};
  spvet_checker* checker = spvet_checker_create();
  FAILS(spvet_checker_add_device(checker, &sized, 1, NULL), SPVET_BAD_VALUE, "sized.comp.spv");
  FAILS(spvet_checker_add_device(checker, devices, 1, NULL), SPVET_BAD_VALUE, "phone");
  FAILS(spvet_checker_add_device(checker, devices, 2, "watch"), SPVET_BAD_VALUE, "workstation");
  CHECK(spvet_checker_add_device(checker, devices, 2, NULL) == SPVET_OK);
  CHECK(spvet_check_files(checker, &sized, 1, NULL) == SPVET_OK);

  spvet_report* report;
  CHECK(spvet_checker_add_device(checker, &devices[1], 1, "phone") == SPVET_OK);
  CHECK(spvet_check_files(checker, &sized, 1, &report) == SPVET_INVALID);
  CHECK(spvet_report_runs_on(report, 0, 0) && !spvet_report_runs_on(report, 0, 1));
  CHECK(!spvet_report_runs_on(report, 1, 0) && !spvet_report_runs_on(report, 0, 2) && !spvet_report_runs_on(NULL, 0, 0));
  spvet_report_destroy(report);
  spvet_checker_destroy(checker);
}

static const spvet_need* first_need(const spvet_module* module, spvet_need_kind kind, const char* text) {
  for (const spvet_need* const* need = module->needs;; need++) {
    CHECK(*need);
    if ((*need)->kind == kind && strstr((*need)->text, text)) return *need;
  }
}

static void requirements_are_listed(void) {
  const spvet_file files[] = {read_file("sized.comp.spv"), read_file("lit.frag.spv")};
  spvet_checker* checker = spvet_checker_create();
  spvet_report* report;
  CHECK(spvet_checker_list_requirements(checker) == SPVET_OK);
  CHECK(spvet_check_files(checker, files, 2, &report) == SPVET_OK);
  const spvet_module* sized = spvet_report_module(report, 0);
  const spvet_need* doubles = first_need(sized, SPVET_NEED_DECLARED, "shaderFloat64");
  const spvet_need* memory = first_need(sized, SPVET_NEED_LIMIT, "maxComputeSharedMemorySize");
  CHECK(sized->lowest_vulkan == 1u << 22 && SAME(doubles->name, "Float64") && !doubles->entry_point);
  CHECK(memory->value == 4 * sizeof(double) && !memory->or_less && SAME(memory->entry_point, "main"));
  CHECK(*first_need(spvet_report_module(report, 1), SPVET_NEED_FEATURE, "fragmentStoresAndAtomics")->name);

  const char* profile = spvet_report_render(report, SPVET_FORMAT_PROFILE);
  CHECK(spvet_checker_add_device(checker, &(spvet_file){NULL, profile, strlen(profile)}, 1, NULL) == SPVET_OK);
  CHECK(spvet_check_files(checker, files, 2, NULL) == SPVET_OK);
  spvet_report_destroy(report);
  spvet_checker_destroy(checker);
}

static void a_limit_may_bind_from_below(void) {
  const spvet_file shifted = read_file("shifted.spvasm");
  spvet_checker* checker = spvet_checker_create();
  spvet_report* report;
  CHECK(spvet_checker_list_requirements(checker) == SPVET_OK);
  CHECK(spvet_check_files(checker, &shifted, 1, &report) == SPVET_OK);
  const spvet_need* offset = first_need(spvet_report_module(report, 0), SPVET_NEED_LIMIT, "minTexelOffset");
  CHECK(offset->value == -9 && offset->or_less);
  spvet_report_destroy(report);
  spvet_checker_destroy(checker);
}

static void stages_are_checked_together(const spvet_checker* checker) {
  const spvet_file stages[] = {read_file("lit.vert.spv"), read_file("lit.frag.spv")}, twice[] = {stages[0], stages[0]};
  const char* const names[] = {"main", "shade", NULL};
  spvet_report* report;
  CHECK(spvet_check_files(checker, stages, 2, NULL) == SPVET_OK);
  CHECK(spvet_check_pipeline(checker, stages, 2, names, 1, &report) == SPVET_INVALID);
  const spvet_finding* mismatch = spvet_report_finding(report, 0);
  CHECK(mismatch->module == 1 && SAME(mismatch->place->input.file, "lit.frag.spv"));
  const spvet_place* const* output = mismatch->related;
  while (*output && !strstr((*output)->input.text, "%direction = OpVariable")) output++;
  CHECK(*output && SAME((*output)->input.file, "lit.vert.spv"));
  spvet_report_destroy(report);

  FAILS(spvet_check_pipeline(checker, twice, 2, NULL, 0, &report), SPVET_BAD_VALUE, "lit.vert.spv");
  FAILS(spvet_check_pipeline(checker, stages, 2, names, 2, NULL), SPVET_BAD_VALUE, "shade");
  FAILS(spvet_check_pipeline(checker, stages, 2, names, 3, NULL), SPVET_BAD_POINTER, "entry point");
}

static void wrong_arguments_are_named(spvet_checker* checker) {
  spvet_report* report = (spvet_report*)checker;
  FAILS(spvet_check_words(NULL, NULL, valid, WORDS(valid), &report), SPVET_BAD_POINTER, "the checker is null");
  CHECK(!report);
  FAILS(spvet_check_words(checker, NULL, NULL, 5, NULL), SPVET_BAD_POINTER, "the module is null");
  FAILS(spvet_check_words(checker, NULL, (const void*)((const char*)valid + 1), 5, NULL), SPVET_BAD_POINTER, "aligned");
  FAILS(spvet_check_files(checker, NULL, 1, NULL), SPVET_BAD_POINTER, "list of files");
  FAILS(spvet_check_files(checker, NULL, 0, NULL), SPVET_BAD_VALUE, "no file");
  FAILS(spvet_checker_add_device(checker, NULL, 0, NULL), SPVET_BAD_VALUE, "no file");
  FAILS(spvet_checker_set(checker, "strict", NULL), SPVET_BAD_POINTER, "value");
  FAILS(spvet_checker_list_requirements(NULL), SPVET_BAD_POINTER, "checker");
  FAILS(spvet_report_render(NULL, SPVET_FORMAT_JSON), NULL, "the report is null");
  CHECK(!spvet_report_finding(NULL, 0) && !spvet_report_module(NULL, 0) && !spvet_checker_copy(NULL));
  spvet_report_destroy(NULL);
  spvet_checker_destroy(NULL);
}

static void* check_often(void* checker) {
  CHECK(SAME(spvet_last_error(), ""));
  for (int round = 0; round < 10; round++) {
    CHECK(spvet_check_words(checker, NULL, valid, WORDS(valid), NULL) == SPVET_OK);
    CHECK(spvet_check_words(checker, NULL, returns_float, WORDS(returns_float), NULL) == SPVET_INVALID);
  }
  return NULL;
}

static void threads_share_a_checker(spvet_checker* checker) {
  pthread_t threads[4];
  for (int i = 0; i < 4; i++) CHECK(pthread_create(&threads[i], NULL, check_often, checker) == 0);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
}

int main(void) {
  spvet_checker* checker = vulkan_checker();
  a_report_can_be_walked(checker);
  words_are_a_binary_in_either_byte_order(checker);
  options_go_by_name(checker);
  each_device_has_its_verdict();
  requirements_are_listed();
  a_limit_may_bind_from_below();
  stages_are_checked_together(checker);
  wrong_arguments_are_named(checker);
  threads_share_a_checker(checker);
  spvet_checker_destroy(checker);
  puts(spvet_version());
  return 0;
}
