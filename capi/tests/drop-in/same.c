/* Prints what must be the same whether it is linked to SPIRV-Tools or to libspvet_c. */
#include <spirv-tools/libspirv.h>

#include "../modules.h"

static void print_diagnostic(spv_position_t position, bool is_text_source) {
  spv_diagnostic diagnostic = spvDiagnosticCreate(&position, "a message");
  diagnostic->isTextSource = is_text_source;
  CHECK(spvDiagnosticPrint(diagnostic) == SPV_SUCCESS);
  spvDiagnosticDestroy(diagnostic);
}

int main(void) {
  for (int env = 0; env <= SPV_ENV_MAX; env++) fprintf(stderr, "%d: %s\n", env, spvTargetEnvDescription(env));

  spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
  fprintf(stderr, "no words: %d\n", spvValidateBinary(context, valid, 0, NULL));
  fprintf(stderr, "an empty vector: %d\n", spvValidateBinary(context, NULL, 0, NULL));
  spvContextDestroy(context);

  for (int is_text_source = 0; is_text_source < 2; is_text_source++) {
    print_diagnostic((spv_position_t){0, 0, 0}, is_text_source);
    print_diagnostic((spv_position_t){3, 4, 5}, is_text_source);
  }
  return 0;
}
