target_sources(rollcast_host PRIVATE
  catalogue.cpp learn.cpp learner_view.cpp learners.cpp policies.cpp)
