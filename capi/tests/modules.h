/* Two small modules and an assertion, for the test programs. */
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>

#define CHECK(condition) \
  ((condition) ? (void)0 : (fprintf(stderr, "%s:%d: failed: %s\n", __FILE__, __LINE__, #condition), exit(1)))
#define WORDS(array) (sizeof(array) / sizeof(uint32_t))

/* An empty compute shader whose entry point returns `result`: %2 is void and %5 is a float. */
#define SHADER(result, ...) { \
  0x07230203, 0x00010000, 0, 8, 0, \
  0x00020011, 1,                       /* OpCapability Shader */ \
  0x0003000e, 0, 1,                    /* OpMemoryModel Logical GLSL450 */ \
  0x0005000f, 5, 1, 0x6e69616d, 0,     /* OpEntryPoint GLCompute %1 "main" */ \
  0x00060010, 1, 17, 1, 1, 1,          /* OpExecutionMode %1 LocalSize 1 1 1 */ \
  0x00020013, 2,                       /* %2 = OpTypeVoid */ \
  0x00030016, 5, 32,                   /* %5 = OpTypeFloat 32 */ \
  0x00030021, 3, result,               /* %3 = OpTypeFunction result */ \
  0x00050036, result, 1, 0, 3,         /* %1 = OpFunction result None %3 */ \
  0x000200f8, 4,                       /* %4 = OpLabel */ \
  __VA_ARGS__, \
  0x00010038                           /* OpFunctionEnd */ \
}

static const uint32_t valid[] = SHADER(2, 0x000100fd /* OpReturn */);
static const uint32_t returns_float[] = SHADER(5, 0x000100ff /* OpUnreachable */);
