// A C++ host without SPIRV-Tools.
#define SPVET_NO_KHRONOS
#include <spvet.hpp>

#include "../modules.h"

int main() {
  size_t errors = 0;
  spvet::SpirvTools tools("vulkan1.3");
  tools.SetMessageConsumer([&errors](spvet::spv_message_level_t level, const char*, const spvet::spv_position_t& position,
                                     const char*) { errors += level == spvet::SPV_MSG_ERROR && position.index > 0; });
  CHECK(tools.Validate(valid, WORDS(valid)) && errors == 0);
  CHECK(!tools.Validate(returns_float, WORDS(returns_float)) && errors > 0);

  spvet::ValidatorOptions limited, copy;
  CHECK(limited.Set("max-id-bound", "3") && tools.Validate(valid, WORDS(valid), copy));
  copy = limited;
  CHECK(!tools.Validate(valid, WORDS(valid), copy));
  return 0;
}
