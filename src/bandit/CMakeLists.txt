target_sources(rollcast_host PRIVATE
  agent_view.cpp bandit.cpp catalogue.cpp load_classification.cpp play.cpp runs.cpp stepper.cpp)
