target_sources(rollcast_host PRIVATE
  arena.cpp beta.cpp chains.cpp checkpoint.cpp clone.cpp collector.cpp dagger.cpp data_set_file.cpp
  examiner.cpp expert.cpp fitting.cpp judge.cpp labels.cpp minimize.cpp oracle.cpp
  softmax_learner.cpp table_learner.cpp tables.cpp training.cpp tutor.cpp)
