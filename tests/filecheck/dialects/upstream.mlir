// RUN: rnnc-opt %s --split-input-file --verify-diagnostics

%x = "test.op"() : () -> vector<4xi32>
// expected-error @below {{expected vectors of one length}}
%y = arith.extsi %x : vector<4xi32> to vector<2xi64>

// -----

%x = "test.op"() : () -> vector<4xi32>
// expected-error @below {{Destination bit-width must be larger}}
%y = arith.extsi %x : vector<4xi32> to vector<4xi8>

// -----

%x, %i = "test.op"() : () -> (memref<?xf32>, index)
// expected-error @below {{the locality must be 0 to 3, got 4}}
memref.prefetch %x[%i], write, locality<4>, data : memref<?xf32>

// -----

%x, %i, %at, %mask, %v = "test.op"() : () -> (memref<?xf32>, index, vector<2xi32>, vector<4xi1>, vector<4xf32>)
// expected-error @below {{expected 1-D vectors of one length}}
vector.scatter %x[%i][%at], %mask, %v : memref<?xf32>, vector<2xi32>, vector<4xi1>, vector<4xf32>

// -----

%x = "test.op"() : () -> f32
// expected-error @below {{expected a scalar for each lane}}
%y = vector.from_elements %x : vector<2xf32>

// -----
%m, %i, %at, %mask, %v = "test.op"() : () -> (memref<?xf32>, index, vector<4xi32>, vector<4xi1>, vector<4xf64>)
// expected-error @below {{(C1) expected 1-D types of one element}}
vector.scatter %m[%i][%at], %mask, %v : memref<?xf32>, vector<4xi32>, vector<4xi1>, vector<4xf64>
