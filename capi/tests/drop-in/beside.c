/* Links spvet beside SPIRV-Tools and calls both, and what only spvet has. */
#include <spirv-tools/libspirv.h>
#include <spvet.h>
#include <string.h>

#include "../modules.h"

int main(void) {
  /* The optimizer makes a context of its own, and runs Khronos's validator with it. */
  spv_optimizer_t* optimizer = spvOptimizerCreate(SPV_ENV_VULKAN_1_3);
  spv_optimizer_options optimizer_options = spvOptimizerOptionsCreate();
  spv_binary optimized = NULL;
  spvOptimizerRegisterPerformancePasses(optimizer);
  CHECK(spvOptimizerRun(optimizer, valid, WORDS(valid), &optimized, optimizer_options) == SPV_SUCCESS);

  spv_context theirs = spvContextCreate(SPV_ENV_VULKAN_1_3), ours = spvet_context_create(SPV_ENV_VULKAN_1_3);
  spv_const_binary_t bad = {returns_float, WORDS(returns_float)};
  spv_diagnostic their_error = NULL, our_error = NULL;
  CHECK(spvet_validate_binary(ours, optimized->code, optimized->wordCount, NULL) == SPV_SUCCESS);
  CHECK(spvValidate(theirs, &bad, &their_error) < 0 && spvet_validate(ours, &bad, &our_error) < 0);
  CHECK(strncmp(their_error->error, our_error->error, 33) == 0 && strcmp(their_error->error, our_error->error) != 0);

  spv_validator_options options = spvet_options_create();
  char* json;
  CHECK(spvet_validate_json(ours, options, &bad, &json) < 0 && strstr(json, "\"valid\":false"));
  spvet_string_destroy(json);
  spvet_options_set_strict(options, true);
  CHECK(spvet_options_set_rule_level(options, "VUID-StandaloneSpirv-None-04633", SPVET_LEVEL_WARN) == SPV_SUCCESS);
  CHECK(spvet_validate_json(ours, options, &bad, &json) == SPV_SUCCESS && strstr(json, "\"warning\""));
  spvet_string_destroy(json);
  CHECK(spvet_options_set_rule_level(options, "no-such-rule", SPVET_LEVEL_WARN) == SPV_ERROR_INVALID_LOOKUP);
  CHECK(spvet_options_set_rule_level(options, "undefined-id", SPVET_LEVEL_ALLOW) == SPV_ERROR_INVALID_VALUE);

  spvet_options_destroy(options);
  spvet_diagnostic_destroy(our_error);
  spvet_context_destroy(ours);
  spvDiagnosticDestroy(their_error);
  spvContextDestroy(theirs);
  spvBinaryDestroy(optimized);
  spvOptimizerOptionsDestroy(optimizer_options);
  spvOptimizerDestroy(optimizer);
  return 0;
}
