// [?, 12] from 2 x dot over [4], 2 x element
schedule.kernel "LSTM.0/input" <order = [0, 1], tile = [6, 4], lanes = 4, vector_axis = 1, edge_tile = 3, groups = [[0, 2]], splits = [1], unroll = 1, prefetch = 0, weights = panels>

// [?, 3] from element
schedule.kernel "LSTM.0/copy" <order = [0, 1], tile = [1, 4], lanes = 4, vector_axis = 1>

// [?, 3] from element
schedule.kernel "LSTM.0/copy.1" <order = [0, 1], tile = [1, 4], lanes = 4, vector_axis = 1>

// [?, 3] from 4 x dot over [3], 5 x element: gates, input_gate, forget_gate, candidate, c_next, output_gate, h_next
schedule.kernel "LSTM.0/step" <order = [0, 1], tile = [3, 4], lanes = 4, vector_axis = 1, edge_tile = 1, groups = [[0, 1, 2, 3]], splits = [1], unroll = 1, prefetch = 0, weights = panels, sweep = forward>

// [?, 3] from element
schedule.kernel "LSTM.0/copy.2" <order = [0, 1], tile = [1, 4], lanes = 4, vector_axis = 1>

// [?, 3] from element
schedule.kernel "LSTM.0/copy.3" <order = [0, 1], tile = [1, 4], lanes = 4, vector_axis = 1>

// [?, 3] from element
schedule.kernel "LSTM.0/copy.4" <order = [0, 1], tile = [1, 4], lanes = 4, vector_axis = 1>

// [?, 3] from 4 x dot over [3], 5 x element: gates, input_gate, forget_gate, candidate, c_next, output_gate, h_next
schedule.kernel "LSTM.0/step.1" <order = [0, 1], tile = [3, 4], lanes = 4, vector_axis = 1, edge_tile = 1, groups = [[0, 1, 2, 3]], splits = [1], unroll = 1, prefetch = 0, weights = panels, sweep = forward>

// [?, 3] from element
schedule.kernel "LSTM.0/copy.5" <order = [0, 1], tile = [1, 4], lanes = 4, vector_axis = 1>

// [] from element
schedule.kernel "LSTM.0/compare" <tile = [], lanes = 4, vector_axis = reduction>

// [?, 2, 3] from 2 x element
schedule.kernel "LSTM.0/select" <order = [0, 1, 2], tile = [1, 1, 4], lanes = 4, vector_axis = 2>

// [?, 2, 3] from 2 x element
schedule.kernel "LSTM.0/select.1" <order = [0, 1, 2], tile = [1, 1, 4], lanes = 4, vector_axis = 2>
