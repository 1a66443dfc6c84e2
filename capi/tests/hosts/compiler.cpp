// A host that validates with spvet and optimizes with SPIRV-Tools, calling spvet in the ways that real hosts do.
#ifdef SPVET_FIRST
#include <spvet.hpp>
#endif
#include <spirv-tools/libspirv.hpp>
#include <spirv-tools/optimizer.hpp>
#include <spvet.hpp>

#include <fstream>
#include <iterator>
#include <type_traits>

#include "../modules.h"

using Words = std::vector<uint32_t>;

// Objects of one library do not pass for the other's.
static_assert(!std::is_convertible<spvet::ValidatorOptions, spv_const_validator_options>::value, "");
static_assert(!std::is_convertible<spvtools::ValidatorOptions, spvet::ValidatorOptions>::value, "");
static_assert(!std::is_convertible<spv_validator_options, spvet::ValidatorOptions>::value, "");
static_assert(!std::is_convertible<spvet::Context, spv_const_context>::value, "");
static_assert(!std::is_convertible<spv_context, spvet::Context>::value, "");
static_assert(!std::is_convertible<spv_context, const spvet_checker*>::value, "");
static_assert(!std::is_convertible<spvet_checker*, spv_const_validator_options>::value, "");
static_assert(std::is_same<spvet::MessageConsumer, spvtools::MessageConsumer>::value, "");

namespace {

const spv_target_env kEnv = SPV_ENV_VULKAN_1_1;

struct Message {
  spv_message_level_t level;
  size_t index;
  std::string text;
};

spvtools::MessageConsumer CollectIn(std::vector<Message>* messages) {
  return [messages](spv_message_level_t level, const char*, const spv_position_t& position, const char* text) {
    messages->push_back({level, position.index, text});
  };
}

bool Has(const std::string& text, const char* part) { return text.find(part) != std::string::npos; }

Words Assemble(const std::string& text) {
  Words words;
  CHECK(spvtools::SpirvTools(SPV_ENV_UNIVERSAL_1_0).Assemble(text, &words));
  return words;
}

Words Faulty() {
  std::ifstream file("faulty.spvasm");
  return Assemble(std::string(std::istreambuf_iterator<char>(file), {}));
}

void OptimizesBetweenValidations() {
  const Words words(std::begin(valid), std::end(valid));
  const spvet::SpirvTools tools(kEnv);
  CHECK(tools.IsValid() && tools.Validate(words));

  // The optimizer makes a context of its own, and runs Khronos's validator with it.
  Words optimized;
  spvtools::Optimizer optimizer(kEnv);
  CHECK(optimizer.RegisterPerformancePasses().Run(words.data(), words.size(), &optimized));
  CHECK(optimized.size() < words.size() && tools.Validate(optimized));
}

// As DXC, Slang, Dawn and Mesa do.
template <typename Tools, typename Options>
std::vector<Message> ErrorsOf(const Words& words) {
  std::vector<Message> messages;
  Tools tools(kEnv);
  tools.SetMessageConsumer(CollectIn(&messages));
  Options options;
  options.SetScalarBlockLayout(true);
  options.SetFriendlyNames(false);
  options.SetUniversalLimit(spv_validator_limit_max_function_args, 8);
  CHECK(tools.Validate(words.data(), words.size(), options) == messages.empty());
  return messages;
}

void TheConsumerGetsEveryError() {
  const std::vector<Message> theirs = ErrorsOf<spvtools::SpirvTools, spvtools::ValidatorOptions>(Faulty());
  const std::vector<Message> ours = ErrorsOf<spvet::SpirvTools, spvet::ValidatorOptions>(Faulty());
  CHECK(theirs.size() == 1 && ours.size() == 2);
  CHECK(ours[0].level == SPV_MSG_ERROR && Has(ours[0].text, "[VUID-StandaloneSpirv-"));
  CHECK(ours[1].index == theirs[0].index && Has(ours[1].text, "\n  %") && ours[1].text.back() == '\n');

  std::string many = "OpCapability Shader OpCapability Linkage OpMemoryModel Logical GLSL450 %float = OpTypeFloat 32";
  for (int size = 100; size < 250; size++) many += " %" + std::to_string(size) + " = OpConstantTrue %float";
  CHECK((ErrorsOf<spvet::SpirvTools, spvet::ValidatorOptions>(Assemble(many)).size() >= 150));
}

void WarningsComeIfAsked() {
  const Words words = Faulty();
  std::vector<Message> messages;
  spvet::SpirvTools tools(kEnv);
  tools.SetMessageConsumer(CollectIn(&messages));
  spvet::ValidatorOptions options;
  CHECK(options.Set("warn", "operand-type,location-missing") && !options.Set("warn", "nothing"));
  CHECK(tools.Validate(words.data(), words.size(), options) && messages.empty());
  tools.SetReportWarnings(true);
  CHECK(tools.Validate(words.data(), words.size(), options));
  CHECK(messages.size() == 2 && messages[0].level == SPV_MSG_WARNING);
}

// As glslang and the validation layer do.
void TheCFunctionsTakeAContextOfSpvet() {
  const Words words = Faulty();
  spv_const_binary_t good = {valid, WORDS(valid)}, bad = {words.data(), words.size()};
  std::vector<Message> messages;
  spvet::Context context(kEnv);
  context.SetMessageConsumer(CollectIn(&messages));
  spvet::ValidatorOptions options;
  spvValidatorOptionsSetRelaxBlockLayout(options, true);

  spv_diagnostic diagnostic = nullptr;
  CHECK(spvValidateWithOptions(context, options, &good, &diagnostic) == SPV_SUCCESS && !diagnostic);
  CHECK(spvValidateWithOptions(context.CContext(), options, &bad, &diagnostic) < 0 && messages.empty());
  CHECK(Has(diagnostic->error, "[VUID-") && diagnostic->position.index > 0);
  spvDiagnosticDestroy(diagnostic);
  CHECK(spvValidate(context, &bad, nullptr) < 0 && messages.size() == 2);
  CHECK(spvValidateBinary(context, nullptr, 0, nullptr) == SPV_ERROR_INVALID_BINARY);
  CHECK(spvValidateBinary(context, nullptr, 5, nullptr) == SPV_ERROR_INVALID_POINTER);

  spvValidatorOptionsSetUniversalLimit(options, spv_validator_limit_max_id_bound, 3);
  CHECK(spvValidateWithOptions(context, options, &good, nullptr) < 0);
}

void AnUnknownTargetPassesNothing() {
  std::vector<Message> messages;
  spvet::SpirvTools tools(SPV_ENV_WEBGPU_0);
  tools.SetMessageConsumer(CollectIn(&messages));
  CHECK(!tools.IsValid() && !tools.Validate(valid, WORDS(valid)) && Has(messages.at(0).text, "target-env"));
}

}  // namespace

int main() {
  OptimizesBetweenValidations();
  TheConsumerGetsEveryError();
  WarningsComeIfAsked();
  TheCFunctionsTakeAContextOfSpvet();
  AnUnknownTargetPassesNothing();
  return 0;
}
