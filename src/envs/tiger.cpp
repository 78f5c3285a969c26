#include <rollcast/envs.hpp>
#include <rollcast/mdp_builder.hpp>

namespace rollcast {

Mdp tiger() {
  constexpr std::uint32_t kListen = 0;
  constexpr std::uint32_t kOpenLeft = 1;
  constexpr double kAccuracy = 0.85;
  constexpr double kDiscount = 0.95;
  MdpBuilder builder(2, 3);
  builder.name_states(Names({"tiger-left", "tiger-right"}))
      .name_actions(Names({"listen", "open-left", "open-right"}))
      .observe(2, Names({"hear-left", "hear-right"}));
  for (const std::uint32_t side : {0, 1}) {
    builder.add_start(side, 0.5);
    for (const std::uint32_t heard : {0, 1}) {
      builder.add(side, kListen,
                  {heard == side ? kAccuracy : 1 - kAccuracy, side, -1, false, 0, heard});
      for (const std::uint32_t door : {0, 1}) {
        for (const std::uint32_t next : {0, 1}) {
          builder.add(side, kOpenLeft + door,
                      {0.25, next, door == side ? -100.0 : 10.0, false, 0, heard});
        }
      }
    }
  }
  return builder.build().with_discount(kDiscount);
}

}  // namespace rollcast
