/* libspvet_c: spvet, a SPIR-V validator, with the validator interface of Khronos's libspirv.h.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * This library is the drop-in for programs that only validate. By default it exports Khronos's names, and so breaks a
 * process that also uses SPIRV-Tools. libspvet (libspvet.h, spvet.hpp) is safe there, and offers all of spvet.
 *
 * Included alone, this header maps the Khronos names to the spvet_ ones, so it fits a library built with or without
 * the feature `khronos-names`. To use SPIRV-Tools in the same file, include <spirv-tools/libspirv.h> first: its names
 * then keep their meaning. Never pass an object of one library to the other.
 *
 * Contexts and options may be shared by threads while no thread changes or destroys them. A null pointer is
 * SPV_ERROR_INVALID_POINTER, or false or null where no code is returned, unless a function says otherwise; setters
 * and destructors ignore it.
 */
#ifndef SPVET_H
#define SPVET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

#ifndef INCLUDE_SPIRV_TOOLS_LIBSPIRV_H_

typedef enum spv_result_t {
  SPV_SUCCESS = 0,
  SPV_UNSUPPORTED = 1,
  SPV_END_OF_STREAM = 2,
  SPV_WARNING = 3,
  SPV_FAILED_MATCH = 4,
  SPV_REQUESTED_TERMINATION = 5,
  SPV_ERROR_INTERNAL = -1,
  SPV_ERROR_OUT_OF_MEMORY = -2,
  SPV_ERROR_INVALID_POINTER = -3,
  SPV_ERROR_INVALID_BINARY = -4,
  SPV_ERROR_INVALID_TEXT = -5,
  SPV_ERROR_INVALID_TABLE = -6,
  SPV_ERROR_INVALID_VALUE = -7,
  SPV_ERROR_INVALID_DIAGNOSTIC = -8,
  SPV_ERROR_INVALID_LOOKUP = -9,
  SPV_ERROR_INVALID_ID = -10,
  SPV_ERROR_INVALID_CFG = -11,
  SPV_ERROR_INVALID_LAYOUT = -12,
  SPV_ERROR_INVALID_CAPABILITY = -13,
  SPV_ERROR_INVALID_DATA = -14,
  SPV_ERROR_MISSING_EXTENSION = -15,
  SPV_ERROR_WRONG_VERSION = -16,
} spv_result_t;

typedef enum spv_target_env {
  SPV_ENV_UNIVERSAL_1_0,
  SPV_ENV_VULKAN_1_0,
  SPV_ENV_UNIVERSAL_1_1,
  SPV_ENV_OPENCL_2_1,
  SPV_ENV_OPENCL_2_2,
  SPV_ENV_OPENGL_4_0,
  SPV_ENV_OPENGL_4_1,
  SPV_ENV_OPENGL_4_2,
  SPV_ENV_OPENGL_4_3,
  SPV_ENV_OPENGL_4_5,
  SPV_ENV_UNIVERSAL_1_2,
  SPV_ENV_OPENCL_1_2,
  SPV_ENV_OPENCL_EMBEDDED_1_2,
  SPV_ENV_OPENCL_2_0,
  SPV_ENV_OPENCL_EMBEDDED_2_0,
  SPV_ENV_OPENCL_EMBEDDED_2_1,
  SPV_ENV_OPENCL_EMBEDDED_2_2,
  SPV_ENV_UNIVERSAL_1_3,
  SPV_ENV_VULKAN_1_1,
  SPV_ENV_WEBGPU_0,
  SPV_ENV_UNIVERSAL_1_4,
  SPV_ENV_VULKAN_1_1_SPIRV_1_4,
  SPV_ENV_UNIVERSAL_1_5,
  SPV_ENV_VULKAN_1_2,
  SPV_ENV_UNIVERSAL_1_6,
  SPV_ENV_VULKAN_1_3,
  SPV_ENV_VULKAN_1_4,
  SPV_ENV_MAX,
  SPVET_ENV_FORCE_32_BIT = 0x7fffffff,
} spv_target_env;

typedef enum spv_validator_limit {
  spv_validator_limit_max_struct_members,
  spv_validator_limit_max_struct_depth,
  spv_validator_limit_max_local_variables,
  spv_validator_limit_max_global_variables,
  spv_validator_limit_max_switch_branches,
  spv_validator_limit_max_function_args,
  spv_validator_limit_max_control_flow_nesting_depth,
  spv_validator_limit_max_access_chain_indexes,
  spv_validator_limit_max_id_bound,
} spv_validator_limit;

typedef struct spv_const_binary_t {
  const uint32_t* code;
  const size_t wordCount;
} spv_const_binary_t;

typedef struct spv_position_t {
  size_t line;   /* always 0 */
  size_t column; /* always 0 */
  size_t index;  /* counts instructions from 1; 0 for the whole module */
} spv_position_t;

typedef struct spv_diagnostic_t {
  spv_position_t position;
  char* error;
  bool isTextSource;
} spv_diagnostic_t;

typedef spv_const_binary_t* spv_const_binary;
typedef spv_position_t* spv_position;
typedef spv_diagnostic_t* spv_diagnostic;
typedef struct spv_context_t* spv_context;
typedef const struct spv_context_t* spv_const_context;
typedef struct spv_validator_options_t* spv_validator_options;
typedef const struct spv_validator_options_t* spv_const_validator_options;

#define spvSoftwareVersionString spvet_software_version_string
#define spvSoftwareVersionDetailsString spvet_software_version_details_string
#define spvTargetEnvDescription spvet_target_env_description
#define spvParseTargetEnv spvet_parse_target_env
#define spvParseVulkanEnv spvet_parse_vulkan_env
#define spvContextCreate spvet_context_create
#define spvContextDestroy spvet_context_destroy
#define spvValidatorOptionsCreate spvet_options_create
#define spvValidatorOptionsDestroy spvet_options_destroy
#define spvValidatorOptionsSetUniversalLimit spvet_options_set_universal_limit
#define spvValidatorOptionsSetFriendlyNames spvet_options_set_friendly_names
#define spvValidatorOptionsSetRelaxStoreStruct spvet_options_set_relax_struct_store
#define spvValidatorOptionsSetRelaxLogicalPointer spvet_options_set_relax_logical_pointer
#define spvValidatorOptionsSetBeforeHlslLegalization spvet_options_set_before_hlsl_legalization
#define spvValidatorOptionsSetRelaxBlockLayout spvet_options_set_relax_block_layout
#define spvValidatorOptionsSetUniformBufferStandardLayout spvet_options_set_uniform_buffer_standard_layout
#define spvValidatorOptionsSetScalarBlockLayout spvet_options_set_scalar_block_layout
#define spvValidatorOptionsSetWorkgroupScalarBlockLayout spvet_options_set_workgroup_scalar_block_layout
#define spvValidatorOptionsSetSkipBlockLayout spvet_options_set_skip_block_layout
#define spvValidatorOptionsSetAllowLocalSizeId spvet_options_set_allow_localsizeid
#define spvValidatorOptionsSetAllowOffsetTextureOperand spvet_options_set_allow_offset_texture_operand
#define spvValidatorOptionsSetAllowVulkan32BitBitwise spvet_options_set_allow_vulkan_32_bit_bitwise
#define spvValidatorOptionsSetBufferDescriptorLayout spvet_options_set_buffer_descriptor_layout
#define spvValidatorOptionsSetImageDescriptorLayout spvet_options_set_image_descriptor_layout
#define spvValidatorOptionsSetSamplerDescriptorLayout spvet_options_set_sampler_descriptor_layout
#define spvValidatorOptionsSetTensorDescriptorLayout spvet_options_set_tensor_descriptor_layout
#define spvValidate spvet_validate
#define spvValidateBinary spvet_validate_binary
#define spvValidateWithOptions spvet_validate_with_options
#define spvDiagnosticCreate spvet_diagnostic_create
#define spvDiagnosticDestroy spvet_diagnostic_destroy
#define spvDiagnosticPrint spvet_diagnostic_print

#endif /* INCLUDE_SPIRV_TOOLS_LIBSPIRV_H_ */

/* Targets that libspirv.h lacks. */
#define SPVET_ENV_OPENCL_3_0 ((spv_target_env)0x10000)
#define SPVET_ENV_OPENCL_EMBEDDED_3_0 ((spv_target_env)0x10001)

typedef enum spvet_level { SPVET_LEVEL_ALLOW, SPVET_LEVEL_WARN, SPVET_LEVEL_ERROR } spvet_level;

/* These three return strings that last for good. The first is the release of SPIRV-Tools that spvet matches, such as
 * "v2026.4". The second starts with "SPIRV-Tools " and that, and goes on to spvet's own version. */
const char* spvet_software_version_string(void);
const char* spvet_software_version_details_string(void);
/* Such as "SPIR-V 1.6 (under Vulkan 1.3 semantics)"; empty for an unknown target. */
const char* spvet_target_env_description(spv_target_env env);

/* Looks up a name such as "vulkan1.3". */
bool spvet_parse_target_env(const char* name, spv_target_env* env);
/* Finds the first Vulkan target that has both versions, each in its own API's encoding. */
bool spvet_parse_vulkan_env(uint32_t vulkan_version, uint32_t spirv_version, spv_target_env* env);

/* Returns null for an unknown target. */
spv_context spvet_context_create(spv_target_env env);
void spvet_context_destroy(spv_context context);

spv_validator_options spvet_options_create(void);
void spvet_options_destroy(spv_validator_options options);

/* Each of these does what the command's flag of that name does. */
void spvet_options_set_universal_limit(spv_validator_options options, spv_validator_limit limit, uint32_t value);
void spvet_options_set_relax_struct_store(spv_validator_options options, bool value);
void spvet_options_set_relax_logical_pointer(spv_validator_options options, bool value);
void spvet_options_set_before_hlsl_legalization(spv_validator_options options, bool value);
void spvet_options_set_relax_block_layout(spv_validator_options options, bool value);
void spvet_options_set_uniform_buffer_standard_layout(spv_validator_options options, bool value);
void spvet_options_set_scalar_block_layout(spv_validator_options options, bool value);
void spvet_options_set_workgroup_scalar_block_layout(spv_validator_options options, bool value);
void spvet_options_set_skip_block_layout(spv_validator_options options, bool value);
void spvet_options_set_allow_localsizeid(spv_validator_options options, bool value);
void spvet_options_set_allow_offset_texture_operand(spv_validator_options options, bool value);
void spvet_options_set_allow_vulkan_32_bit_bitwise(spv_validator_options options, bool value);
void spvet_options_set_strict(spv_validator_options options, bool value);
void spvet_options_set_buffer_descriptor_layout(spv_validator_options options, uint32_t size, uint32_t alignment);
void spvet_options_set_image_descriptor_layout(spv_validator_options options, uint32_t size, uint32_t alignment);
void spvet_options_set_sampler_descriptor_layout(spv_validator_options options, uint32_t size, uint32_t alignment);
void spvet_options_set_tensor_descriptor_layout(spv_validator_options options, uint32_t size, uint32_t alignment);

/* Has no effect: messages always use the module's names. */
void spvet_options_set_friendly_names(spv_validator_options options, bool value);
/* `rule` is a rule id or a VUID. Returns SPV_ERROR_INVALID_LOOKUP for an unknown one, and SPV_ERROR_INVALID_VALUE for
 * one that is always an error. */
spv_result_t spvet_options_set_rule_level(spv_validator_options options, const char* rule, spvet_level level);

/* These return SPV_SUCCESS, or the class of the first error. `diagnostic` may be null. Otherwise it gets null on
 * success, even with warnings, or else the first error, whose message starts with "[VUID-...]" where it has one.
 * A binary of no words is SPV_ERROR_INVALID_BINARY, even if its pointer is null. */
spv_result_t spvet_validate(spv_const_context context, spv_const_binary binary, spv_diagnostic* diagnostic);
spv_result_t spvet_validate_binary(spv_const_context context, const uint32_t* words, size_t word_count,
                                   spv_diagnostic* diagnostic);
spv_result_t spvet_validate_with_options(spv_const_context context, spv_const_validator_options options,
                                         spv_const_binary binary, spv_diagnostic* diagnostic);

/* The same, with up to 100 errors and 100 warnings in `*json`, as `spvet --format json -` gives them. Free that
 * with spvet_string_destroy. It is null if the module was not validated. */
spv_result_t spvet_validate_json(spv_const_context context, spv_const_validator_options options,
                                 spv_const_binary binary, char** json);
void spvet_string_destroy(char* string);

spv_diagnostic spvet_diagnostic_create(spv_position position, const char* message);
void spvet_diagnostic_destroy(spv_diagnostic diagnostic);
/* Writes to standard error: the line and column if `isTextSource` is set, and else the index. Null is
 * SPV_ERROR_INVALID_DIAGNOSTIC. */
spv_result_t spvet_diagnostic_print(spv_diagnostic diagnostic);

#ifdef __cplusplus
}
#endif

#endif /* SPVET_H */
