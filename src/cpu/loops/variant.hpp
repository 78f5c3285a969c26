#pragma once

#include <cstddef>
#include <cstdint>
#include <cstring>

#include "cpu/loops.hpp"

// This folder is built once for each lane type, into the namespace that ROLLCAST_ISA names.
#ifdef ROLLCAST_VECTORS
#include "cpu/simd/floats.hpp"
#include "cpu/simd/memory.hpp"
#include "cpu/simd/philox.hpp"
#endif

namespace rollcast::cpu::ROLLCAST_ISA {

#ifndef ROLLCAST_VECTORS
using Words = std::uint32_t;
inline constexpr std::uint32_t kLanes = 1;
inline void stream(void* to, const void* from, std::size_t bytes) { std::memcpy(to, from, bytes); }
inline void finish_streams() {}
#endif

// See Loops.
void advance(const detail::RolloutLaunch& launch, core::Range envs, const VisitTable& visits);
bool step(const detail::StepLaunch& launch, core::Range envs);
bool query(const detail::QueryLaunch& launch, core::Range queries);
void play(const detail::BanditLaunch& launch, core::Range runs);
void learn(const detail::LearningLaunch& launch, core::Range runs);

}  // namespace rollcast::cpu::ROLLCAST_ISA
