#pragma once

#include "threads.hpp"

#define __pipeline_memcpy_async emulator::start_copy
#define __pipeline_commit emulator::commit_copies
#define __pipeline_wait_prior emulator::wait_for_copies
