/* Prints the JSON of the binary on standard input, for Vulkan 1.3. */
#include <spvet.h>

#include "../modules.h"

int main(void) {
  static uint32_t words[4096];
  spv_const_binary_t binary = {words, fread(words, sizeof *words, WORDS(words), stdin)};
  spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
  spv_validator_options options = spvValidatorOptionsCreate();
  char* json;
  CHECK(spvet_validate_json(context, options, &binary, &json) < 0);
  puts(json);
  spvet_string_destroy(json);
  spvValidatorOptionsDestroy(options);
  spvContextDestroy(context);
  return 0;
}
