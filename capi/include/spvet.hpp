// spvet, a SPIR-V validator, in the shape of the validator in Khronos's libspirv.hpp. It needs C++11 and libspvet.
// SPDX-License-Identifier: MIT OR Apache-2.0
//
// A host changes `spvtools::` to `spvet::` where it validates, and keeps SPIRV-Tools for the rest. No class here
// converts to one of Khronos's, so passing an object to the wrong library does not compile.
//
// This header includes <spirv-tools/libspirv.h> if the compiler can find it, and then takes Khronos's enums. Without
// it, or with SPVET_NO_KHRONOS defined, targets and limits go by name.
#ifndef SPVET_HPP
#define SPVET_HPP

#include <cstddef>
#include <cstdint>
#include <functional>
#include <memory>
#include <string>
#include <utility>
#include <vector>

#include "libspvet.h"

#if !defined(SPVET_NO_KHRONOS) && defined(__has_include)
#if __has_include(<spirv-tools/libspirv.h>)
#include <spirv-tools/libspirv.h>
#endif
#endif
#if !defined(SPVET_NO_KHRONOS) && defined(INCLUDE_SPIRV_TOOLS_LIBSPIRV_H_)
#define SPVET_HAS_KHRONOS
#endif

namespace spvet {

// The classes differ with and without Khronos's header, and one program may have files of both kinds.
#ifdef SPVET_HAS_KHRONOS
inline namespace with_khronos {
using ::spv_message_level_t;
using ::SPV_MSG_ERROR;
using ::SPV_MSG_WARNING;
using ::spv_position_t;
#else
inline namespace alone {
enum spv_message_level_t { SPV_MSG_ERROR = 2, SPV_MSG_WARNING = 3 };
struct spv_position_t {
  size_t line;
  size_t column;
  size_t index;
};
#endif

// Gets each finding. `position.index` counts instructions from 1, and is 0 for the whole module. The message starts
// with "[VUID-...] " where it has one, shows the instruction on a second line, and ends with a line break.
using MessageConsumer = std::function<void(spv_message_level_t level, const char* source,
                                           const spv_position_t& position, const char* message)>;

// Defines a setter, and its counterpart among Khronos's C functions.
#define SPVET_SWITCH(method, function, name)                       \
  void method(bool value) { Set(name, value ? "true" : "false"); } \
  friend void function(ValidatorOptions& options, bool value) { options.method(value); }
#define SPVET_LAYOUT(method, function, name)                                           \
  void method(uint32_t size, uint32_t alignment) {                                     \
    Set(name, std::to_string(size) + ":" + std::to_string(alignment));                 \
  }                                                                                    \
  friend void function(ValidatorOptions& options, uint32_t size, uint32_t alignment) { \
    options.method(size, alignment);                                                   \
  }

class ValidatorOptions {
 public:
  // Unlike the command, it sets no limit on the number of errors.
  ValidatorOptions() : checker_(spvet_checker_create()) { Set("error-limit", "0"); }
  ValidatorOptions(const ValidatorOptions& other) : checker_(spvet_checker_copy(other.checker_)) {}
  ValidatorOptions& operator=(ValidatorOptions other) {
    std::swap(checker_, other.checker_);
    return *this;
  }
  ~ValidatorOptions() { spvet_checker_destroy(checker_); }

  // Sets any option by the name of its flag. If it returns false, spvet_last_error says why.
  bool Set(const char* name, const std::string& value) {
    return spvet_checker_set(checker_, name, value.c_str()) == SPVET_OK;
  }

  // For the functions of libspvet.h, such as spvet_checker_add_device.
  spvet_checker* CChecker() { return checker_; }

  SPVET_SWITCH(SetRelaxStructStore, spvValidatorOptionsSetRelaxStoreStruct, "relax-struct-store")
  SPVET_SWITCH(SetRelaxLogicalPointer, spvValidatorOptionsSetRelaxLogicalPointer, "relax-logical-pointer")
  SPVET_SWITCH(SetBeforeHlslLegalization, spvValidatorOptionsSetBeforeHlslLegalization, "before-hlsl-legalization")
  SPVET_SWITCH(SetRelaxBlockLayout, spvValidatorOptionsSetRelaxBlockLayout, "relax-block-layout")
  SPVET_SWITCH(SetUniformBufferStandardLayout, spvValidatorOptionsSetUniformBufferStandardLayout,
               "uniform-buffer-standard-layout")
  SPVET_SWITCH(SetScalarBlockLayout, spvValidatorOptionsSetScalarBlockLayout, "scalar-block-layout")
  SPVET_SWITCH(SetWorkgroupScalarBlockLayout, spvValidatorOptionsSetWorkgroupScalarBlockLayout,
               "workgroup-scalar-block-layout")
  SPVET_SWITCH(SetSkipBlockLayout, spvValidatorOptionsSetSkipBlockLayout, "skip-block-layout")
  SPVET_SWITCH(SetAllowLocalSizeId, spvValidatorOptionsSetAllowLocalSizeId, "allow-localsizeid")
  SPVET_SWITCH(SetAllowOffsetTextureOperand, spvValidatorOptionsSetAllowOffsetTextureOperand,
               "allow-offset-texture-operand")
  SPVET_SWITCH(SetAllowVulkan32BitBitwise, spvValidatorOptionsSetAllowVulkan32BitBitwise, "allow-vulkan-32-bit-bitwise")

  // A size or alignment of 0 changes nothing.
  SPVET_LAYOUT(SetBufferDescriptorLayout, spvValidatorOptionsSetBufferDescriptorLayout, "buffer-descriptor-layout")
  SPVET_LAYOUT(SetImageDescriptorLayout, spvValidatorOptionsSetImageDescriptorLayout, "image-descriptor-layout")
  SPVET_LAYOUT(SetSamplerDescriptorLayout, spvValidatorOptionsSetSamplerDescriptorLayout, "sampler-descriptor-layout")
  SPVET_LAYOUT(SetTensorDescriptorLayout, spvValidatorOptionsSetTensorDescriptorLayout, "tensor-descriptor-layout")

  // Has no effect: messages always use the module's names, which cost nothing until there is a finding.
  void SetFriendlyNames(bool) {}
  friend void spvValidatorOptionsSetFriendlyNames(ValidatorOptions&, bool) {}

#ifdef SPVET_HAS_KHRONOS
  void SetUniversalLimit(spv_validator_limit limit, uint32_t value) {
    // In the order of the enum.
    static const char* const names[] = {
        "max-struct-members",  "max-struct-depth",  "max-local-variables",            "max-global-variables",
        "max-switch-branches", "max-function-args", "max-control-flow-nesting-depth", "max-access-chain-indexes",
        "max-id-bound"};
    if (static_cast<size_t>(limit) < sizeof names / sizeof *names) Set(names[limit], std::to_string(value));
  }
  friend void spvValidatorOptionsSetUniversalLimit(ValidatorOptions& options, spv_validator_limit limit,
                                                   uint32_t value) {
    options.SetUniversalLimit(limit, value);
  }
#endif

 private:
  spvet_checker* checker_;
};

#undef SPVET_SWITCH
#undef SPVET_LAYOUT

// A target and a consumer. Threads may share one while none changes it, if its consumer allows that.
class Context {
 public:
  // Takes a name such as "vulkan1.3". It overrides any "target-env" of the options.
  explicit Context(std::string target) : target_(std::move(target)) {}
#ifdef SPVET_HAS_KHRONOS
  explicit Context(spv_target_env env) {
    const char* name = spvet_khronos_env_name(env);
    target_ = name ? name : std::to_string(env);
  }
#endif

  void SetMessageConsumer(MessageConsumer consumer) { consumer_ = std::move(consumer); }

  // Whether the consumer gets warnings too. They never make a module invalid.
  void SetReportWarnings(bool value) { reports_warnings_ = value; }

  // Whether spvet knows the target. If not, every validation fails and says so.
  bool IsValid() const { return ValidatorOptions().Set("target-env", target_); }

  // What spvValidate and its kin take below.
  const Context& CContext() const { return *this; }

 protected:
#ifdef SPVET_HAS_KHRONOS
  friend spv_result_t spvValidateWithOptions(const Context& context, const ValidatorOptions& options,
                                             const spv_const_binary_t* binary, spv_diagnostic* diagnostic);
#endif

  // Returns the spv_result_t of the first error, or 0.
  int Check(const uint32_t* words, size_t count, ValidatorOptions options) const {
    spvet_report* made = nullptr;
    const spvet_status status = options.Set("target-env", target_)
                                    ? spvet_check_words(options.CChecker(), nullptr, words, count, &made)
                                    : SPVET_BAD_VALUE;
    const std::unique_ptr<spvet_report, void (*)(spvet_report*)> report(made, spvet_report_destroy);
    if (status < 0) {
      Tell(SPV_MSG_ERROR, 0, spvet_last_error() + std::string("\n"));
      return status == SPVET_BAD_POINTER ? kInvalidPointer : status == SPVET_BAD_VALUE ? kInvalidValue : kInternal;
    }
    int result = 0;
    for (size_t index = 0; const spvet_finding* finding = spvet_report_finding(report.get(), index); index++) {
      const bool is_error = finding->severity == SPVET_SEVERITY_ERROR;
      if (is_error && result == 0) result = finding->khronos_result;
      if (is_error || reports_warnings_) {
        Tell(is_error ? SPV_MSG_ERROR : SPV_MSG_WARNING, IndexOf(*finding->place), MessageOf(*finding));
      }
    }
    return result;
  }

 private:
  // Values of spv_result_t.
  enum { kInternal = -1, kInvalidPointer = -3, kInvalidValue = -7 };

  static size_t IndexOf(const spvet_place& place) {
    return place.instruction == SPVET_NO_INSTRUCTION ? 0 : place.instruction + 1;
  }

  static std::string MessageOf(const spvet_finding& finding) {
    std::string message;
    for (const char* const* vuid = finding.vuids; *vuid; vuid++) message.append("[").append(*vuid).append("] ");
    message.append(finding.message).append("\n");
    if (*finding.place->input.text) message.append("  ").append(finding.place->input.text).append("\n");
    return message;
  }

  void Tell(spv_message_level_t level, size_t index, const std::string& message) const {
    if (consumer_) consumer_(level, "input", spv_position_t{0, 0, index}, message.c_str());
  }

  std::string target_;
  MessageConsumer consumer_;
  bool reports_warnings_ = false;
};

// The validator of spvtools::SpirvTools. It neither assembles nor disassembles.
class SpirvTools : private Context {
 public:
  using Context::Context;
  using Context::IsValid;
  using Context::SetMessageConsumer;
  using Context::SetReportWarnings;

  // These return whether the module is valid, and give the consumer every error.
  bool Validate(const std::vector<uint32_t>& binary) const { return Validate(binary.data(), binary.size()); }
  bool Validate(const uint32_t* words, size_t count, const ValidatorOptions& options = ValidatorOptions()) const {
    return Check(words, count, options) == 0;
  }
};

#ifdef SPVET_HAS_KHRONOS
// Khronos's C functions, for a spvet::Context. C++ finds them by that argument, so calls need no `spvet::`.
//
// With a null `diagnostic`, the findings go to the consumer. Otherwise it gets null, or else the first error as an
// object of SPIRV-Tools, which the host must link and which its spvDiagnosticDestroy frees.
inline spv_result_t spvValidateWithOptions(const Context& context, const ValidatorOptions& options,
                                           const spv_const_binary_t* binary, spv_diagnostic* diagnostic) {
  if (diagnostic) *diagnostic = nullptr;
  if (!binary) return SPV_ERROR_INVALID_POINTER;
  Context first_error(context.target_);
  first_error.SetMessageConsumer(
      [diagnostic](spv_message_level_t, const char*, spv_position_t position, const char* message) {
        if (!*diagnostic) *diagnostic = spvDiagnosticCreate(&position, message);
      });
  const Context& chosen = diagnostic ? first_error : context;
  return static_cast<spv_result_t>(chosen.Check(binary->code, binary->wordCount, options));
}

inline spv_result_t spvValidate(const Context& context, const spv_const_binary_t* binary, spv_diagnostic* diagnostic) {
  return spvValidateWithOptions(context, ValidatorOptions(), binary, diagnostic);
}

inline spv_result_t spvValidateBinary(const Context& context, const uint32_t* words, size_t count,
                                      spv_diagnostic* diagnostic) {
  const spv_const_binary_t binary = {words, count};
  return spvValidate(context, &binary, diagnostic);
}
#endif

}  // inline namespace
}  // namespace spvet

#endif  // SPVET_HPP
