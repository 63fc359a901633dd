# What passes between a sharded snapshot and its shards, which are of one release.
@0xd8bf00379e0eed15;

using Cxx = import "/capnp/c++.capnp";
using Wire = import "/hopyard/hopyard.capnp";
$Cxx.namespace("hopyard::wire");

struct Question {
  # About nodes that the shard owns. Each comment lists the columns of the answer.
  type @0 :Text;
  ids @1 :Wire.Column;
  name @2 :Text;  # Of the column or the edge.
  union {
    owned @3 :Void;    # Every id.
    find @4 :Void;     # Each id, or null.
    column @5 :Void;   # Its values.
    degrees @6 :Void;  # Each node's.
    draw :group {
      # How many edges each node has drawn, then their other ends, then their edge ids.
      fanout @7 :Int64;
      options @8 :Wire.SampleOptions;
    }
    edgeColumn :group {
      # Its values, for an edge of each node.
      column @9 :Text;
      edgeIds @10 :Wire.Buffer;
    }
    reduce :group {
      # Each row's reduction, then how many values it had.
      reduce @11 :Wire.Reduce;
      indptr @12 :Wire.Buffer;
    }
  }
}

struct Questions {
  list @0 :List(Question);
}

struct Tables {
  # The answers to questions, or rows to load.
  list @0 :List(List(Wire.NamedColumn));
}
