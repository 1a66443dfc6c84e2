/* Uses only what libspirv.h declares. It is compiled against that header and against spvet.h. */
#include HEADER
#include <pthread.h>
#include <string.h>

#include "../modules.h"

static spv_const_binary_t good = {valid, WORDS(valid)}, bad = {returns_float, WORDS(returns_float)};

static void* validate_often(void* context) {
  for (int round = 0; round < 50; round++) {
    CHECK(spvValidate(context, &good, NULL) == SPV_SUCCESS);
    CHECK(spvValidate(context, &bad, NULL) < 0);
  }
  return NULL;
}

static void environments(void) {
  spv_target_env env;
  CHECK(spvParseTargetEnv("vulkan1.1spv1.4", &env) && env == SPV_ENV_VULKAN_1_1_SPIRV_1_4);
  CHECK(spvParseTargetEnv("opencl2.2embedded", &env) && env == SPV_ENV_OPENCL_EMBEDDED_2_2);
  CHECK(spvParseTargetEnv("vulkan1.4", &env) && env == SPV_ENV_VULKAN_1_4);
  CHECK(!spvParseTargetEnv("metal", &env) && !spvParseTargetEnv(NULL, &env) && !spvParseTargetEnv("spv1.0", NULL));
  CHECK(spvParseVulkanEnv(1u << 22 | 1u << 12, 0x10400, &env) && env == SPV_ENV_VULKAN_1_1_SPIRV_1_4);
  CHECK(strncmp(spvSoftwareVersionDetailsString(), "SPIRV-Tools v2026.4 ", 20) == 0);
  CHECK(strstr(spvSoftwareVersionDetailsString(), "spvet 0.1.") && !strcmp(spvSoftwareVersionString(), "v2026.4"));
  CHECK(spvContextCreate(SPV_ENV_WEBGPU_0) == NULL && spvContextCreate(SPV_ENV_MAX) == NULL);
}

static void verdicts(spv_context context) {
  spv_diagnostic diagnostic;
  CHECK(spvValidate(context, &good, &diagnostic) == SPV_SUCCESS && diagnostic == NULL);
  CHECK(spvValidateBinary(context, returns_float, WORDS(returns_float), &diagnostic) < 0);
  CHECK(strncmp(diagnostic->error, "[VUID-StandaloneSpirv-None-04633]", 33) == 0 && diagnostic->position.index > 0);
  spvDiagnosticDestroy(diagnostic);
  CHECK(spvValidateBinary(context, valid, 3, NULL) == SPV_ERROR_INVALID_BINARY);

  spv_validator_options options = spvValidatorOptionsCreate();
  spvValidatorOptionsSetScalarBlockLayout(options, true);
  spvValidatorOptionsSetFriendlyNames(options, false);
  spvValidatorOptionsSetImageDescriptorLayout(options, 32, 8);
  CHECK(spvValidateWithOptions(context, options, &good, NULL) == SPV_SUCCESS);
  spvValidatorOptionsSetUniversalLimit(options, spv_validator_limit_max_id_bound, 7);
  CHECK(spvValidateWithOptions(context, options, &good, NULL) == SPV_ERROR_INVALID_BINARY);
  spvValidatorOptionsDestroy(options);
}

static void null_pointers(spv_context context) {
  spv_diagnostic diagnostic;
  CHECK(spvValidate(NULL, &good, &diagnostic) == SPV_ERROR_INVALID_POINTER && strstr(diagnostic->error, "context"));
  spvDiagnosticDestroy(diagnostic);
  CHECK(spvValidate(context, NULL, NULL) == SPV_ERROR_INVALID_POINTER);
  CHECK(spvValidateBinary(context, NULL, 5, NULL) == SPV_ERROR_INVALID_POINTER);
  CHECK(spvValidateWithOptions(context, NULL, &good, NULL) == SPV_ERROR_INVALID_POINTER);
  CHECK(spvDiagnosticPrint(NULL) == SPV_ERROR_INVALID_DIAGNOSTIC && spvDiagnosticCreate(NULL, "x") == NULL);
  spvValidatorOptionsSetSkipBlockLayout(NULL, true);
  spvValidatorOptionsDestroy(NULL);
  spvDiagnosticDestroy(NULL);
  spvContextDestroy(NULL);
}

int main(void) {
  spv_context context = spvContextCreate(SPV_ENV_VULKAN_1_3);
  environments();
  verdicts(context);
  null_pointers(context);

  pthread_t threads[4];
  for (int i = 0; i < 4; i++) CHECK(pthread_create(&threads[i], NULL, validate_often, context) == 0);
  for (int i = 0; i < 4; i++) pthread_join(threads[i], NULL);
  spvContextDestroy(context);
  return 0;
}
