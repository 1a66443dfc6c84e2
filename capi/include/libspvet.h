/* libspvet: spvet, a SPIR-V validator, for C. C++ hosts of SPIRV-Tools may prefer spvet.hpp.
 * SPDX-License-Identifier: MIT OR Apache-2.0
 *
 * Every name here and in the library starts with spvet_ or SPVET_, so both go beside SPIRV-Tools, and beside
 * libspvet_c and its spvet.h.
 *
 * Strings are UTF-8. Arguments are only borrowed for the call. Threads may share a checker while none changes or
 * destroys it, and a report while none destroys it. Where a function returns a status, a null argument is
 * SPVET_BAD_POINTER unless the function allows it; elsewhere it gives null or false.
 *
 * Later releases may add enumerators, and fields at the end of the structures that a report hands out.
 */
#ifndef SPVET_LIBSPVET_H
#define SPVET_LIBSPVET_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

/* A negative status means that the call did nothing, and spvet_last_error says why. */
typedef enum spvet_status {
  SPVET_OK = 0,             /* done; of a check, that every module is valid, perhaps with warnings */
  SPVET_INVALID = 1,        /* a check found an error */
  SPVET_BAD_POINTER = -1,   /* null or misaligned */
  SPVET_BAD_VALUE = -2,     /* such as an unknown option, or a file that describes no device */
  SPVET_INTERNAL_ERROR = -3 /* a fault in spvet, which was caught */
} spvet_status;

/* The library's version, such as "0.1.0". */
const char* spvet_version(void);
/* The cause of this thread's last negative status, valid until its next one. Empty if there was none. */
const char* spvet_last_error(void);

/* The content of a file. */
typedef struct spvet_file {
  const char* path; /* only a name for messages; null stands for "-" */
  const void* bytes;
  size_t size;
} spvet_file;

/* ---- What to check against ---- */

typedef struct spvet_checker spvet_checker;

/* Has the command's defaults: only the rules of SPIR-V 1.6 itself, and no device. */
spvet_checker* spvet_checker_create(void);
spvet_checker* spvet_checker_copy(const spvet_checker* checker);
void spvet_checker_destroy(spvet_checker* checker);

/* Sets an option by the name of its flag: ("target-env", "vulkan1.3"), ("scalar-block-layout", "true"),
 * ("allow", "operand-type"), ("spec-const", "0=64"), ("error-limit", "0"). */
spvet_status spvet_checker_set(spvet_checker* checker, const char* name, const char* value);
/* The "target-env" for a value of Khronos's spv_target_env, or null. The string lasts for good. */
const char* spvet_khronos_env_name(int env);
/* Adds a device to check against. Each has its own target, unless that is set, and a fault is reported once for all that
 * it affects. The first file is a Vulkan Profiles file, as `vulkaninfo --json` writes it, and any others are searched
 * for its parents. `profile` may be null if it has only one. */
spvet_status spvet_checker_add_device(spvet_checker* checker, const spvet_file* files, size_t count,
                                      const char* profile);
/* Makes reports list what their modules need from a Vulkan device. */
spvet_status spvet_checker_list_requirements(spvet_checker* checker);

/* ---- Checking ---- */

/* All that one check found. What it hands out lasts until it is destroyed. */
typedef struct spvet_report spvet_report;

/* In each check, `report` may be null if the status is enough. Otherwise it gets a report to destroy, or null with a
 * negative status. */

/* Checks a module in either byte order. `path` is as in spvet_file. */
spvet_status spvet_check_words(const spvet_checker* checker, const char* path, const uint32_t* words, size_t count,
                               spvet_report** report);
/* Checks each module of files in any form that the command reads: binary, assembly or C arrays. */
spvet_status spvet_check_files(const spvet_checker* checker, const spvet_file* files, size_t count,
                               spvet_report** report);
/* Does that, and also checks the modules as the stages of one pipeline, in any order. `entry_names` pick among several
 * entry points for a stage, and may be null if there are none. Modules that form no pipeline are SPVET_BAD_VALUE. */
spvet_status spvet_check_pipeline(const spvet_checker* checker, const spvet_file* files, size_t count,
                                  const char* const* entry_names, size_t entry_count, spvet_report** report);

void spvet_report_destroy(spvet_report* report);

/* ---- Reading a report ---- */

typedef enum spvet_format {
  SPVET_FORMAT_HUMAN,  /* with annotated snippets, and without colour */
  SPVET_FORMAT_SHORT,  /* a line for each finding */
  SPVET_FORMAT_JSON,   /* a line for each module */
  SPVET_FORMAT_SARIF,  /* one log */
  SPVET_FORMAT_GITHUB, /* workflow annotations */
  SPVET_FORMAT_PROFILE /* a Vulkan Profiles file that meets all the requirements, if they were listed */
} spvet_format;

/* What the command writes of each module, without what it adds for a whole run: the union of requirements, and which
 * devices run what. On failure it is null, and spvet_last_error says why. */
const char* spvet_report_render(const spvet_report* report, spvet_format format);

/* A line of text. Lines and columns count from 1, and are 0 if there is no such line. No string is null. */
typedef struct spvet_line {
  const char* file;
  size_t line;
  size_t column;
  const char* text;
} spvet_line;

#define SPVET_NO_INSTRUCTION SIZE_MAX

typedef struct spvet_place {
  const char* label;   /* what is there, in a few words; may be empty */
  size_t instruction;  /* counts from 0; SPVET_NO_INSTRUCTION for the header or the whole module */
  size_t offset;       /* of the instruction, in words from the start of the module */
  size_t operand_word; /* in words from the start of the instruction; 0 for all of it */
  spvet_line input;    /* the file's own line of assembly, or else the instruction disassembled */
  spvet_line source;   /* the shader's source, as the module's debug information gives it */
} spvet_place;

typedef enum spvet_severity { SPVET_SEVERITY_WARNING, SPVET_SEVERITY_ERROR } spvet_severity;

/* One broken rule. No string is null. */
typedef struct spvet_finding {
  spvet_severity severity;
  int khronos_result; /* the spv_result_t of its class, such as -10 for a wrong id */
  size_t module;      /* the index for spvet_report_module */
  const char* rule;   /* an id for "allow", "warn" and "deny" */
  const char* message;
  const char* help; /* how to mend it; may be empty */
  const char* specification;
  const spvet_place* place;
  /* These three lists end with a null. In a pipeline, a related place may be in the file of another stage. */
  const spvet_place* const* related;
  const char* const* notes;
  const char* const* vuids;
} spvet_finding;

typedef enum spvet_need_kind {
  SPVET_NEED_DECLARED, /* named by a SPIR-V version, capability or extension, such as "Float64" */
  SPVET_NEED_FEATURE,  /* named by the use that calls for it, in words */
  SPVET_NEED_LIMIT     /* named as in Vulkan, such as "maxPushConstantsSize" */
} spvet_need_kind;

/* One thing that a module needs from a device. */
typedef struct spvet_need {
  spvet_need_kind kind;
  const char* name;
  int64_t value;           /* what a limit must reach; else 0 */
  bool or_less;            /* whether the device's must be that or less, as for minTexelOffset, and not that or more */
  const char* entry_point; /* the one that needs it; null if the whole module does */
  const char* text;        /* its line of `--requirements`, with the ways to meet it */
} spvet_need;

typedef struct spvet_module {
  const char* path;
  const char* name; /* of its array, if the file holds several modules; else empty */
  size_t errors;    /* these two include the findings past "error-limit", which are only counted */
  size_t warnings;
  uint32_t lowest_vulkan;         /* as VK_MAKE_API_VERSION forms it; 0 unless requirements were listed */
  const spvet_need* const* needs; /* ends with a null */
} spvet_module;

/* These return null past the last. Findings are in the order of modules, and then of instructions. */
const spvet_finding* spvet_report_finding(const spvet_report* report, size_t index);
const spvet_module* spvet_report_module(const spvet_report* report, size_t index);

/* Whether a module runs on a device. Devices count from 0, in the order in which they were added. */
bool spvet_report_runs_on(const spvet_report* report, size_t module_index, size_t device_index);

#ifdef __cplusplus
}
#endif

#endif /* SPVET_LIBSPVET_H */
