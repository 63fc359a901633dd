# The protocol of `hopyard serve`. A connection's bootstrap capability is a Service.
#
# Each call means what its namesake in the C++ headers does. A failure is an exception whose text
# is the name of an ErrorCode, a colon, a space and the message.
@0xa44098f3b91e588f;

# Arrays

struct Buffer {
  # Little-endian values, side by side. Unless a field says otherwise, they are Int64.
  union {
    data @0 :Data;
    download :group {
      # From the server, for what would take an answer past 8 MiB.
      size @1 :UInt64;
      chunks @2 :Chunks;
    }
    upload @3 :UInt32;
    # From a client: what it has sent to Database.upload under this number.
  }
}

interface Chunks {
  read @0 (offset :UInt64) -> (data :Data);
  # The next 4 MiB, or as much as is left.
}

enum Kind {
  int64 @0;
  float32 @1;
  float64 @2;
  boolean @3;    # A byte, 0 or 1.
  string @4;
  timestamp @5;  # Int64 nanoseconds since 1970, UTC.
  half @6;
}

struct Column {
  kind @0 :Kind;
  dim @1 :UInt32;      # The length of a vector; 0 for single values.
  values @2 :Buffer;   # Of the kind. For strings, their UTF-8.
  offsets @3 :Buffer;  # For strings: string i is the bytes from offsets[i] to offsets[i + 1].
  valid @4 :Buffer;    # A byte for each row, 0 for null. Empty if no row is.
}

struct NamedColumn {
  name @0 :Text;
  column @1 :Column;
}

struct Shape {
  # Of flat values. Without one, they have one dimension.
  union {
    dims @0 :List(UInt64);
    indptr @1 :Buffer;  # Ragged: row i is the values from indptr[i] to indptr[i + 1].
  }
}

struct Param {
  name @0 :Text;
  union {
    none @1 :Void;
    boolean @2 :Bool;
    integer @3 :Int64;
    real @4 :Float64;
    text @5 :Text;
    timestamp @6 :Int64;
    list @7 :Column;
  }
}

# Types

enum Role {
  none @0;
  weight @1;
  label @2;
  time @3;
}

struct ColumnDef {
  name @0 :Text;
  kind @1 :Kind;
  dim @2 :UInt32;
  role @3 :Role;
}

struct Type {
  name @0 :Text;
  columns @1 :List(ColumnDef);
  labelNames @2 :Column;
  count @3 :UInt64;
  union {
    node :group {
      idKind @4 :Kind;
      indexSize @5 :UInt64;
    }
    edge :group {
      srcType @6 :Text;
      dstType @7 :Text;
      undirected @8 :Bool;
    }
  }
}

struct Version {
  snapshot @0 :Snapshot;  # The server keeps the version until this is released.
  number @1 :UInt64;
  types @2 :List(Type);
}

# Values. Padding is null among ids, and -1 wherever it is a number.

struct Nodes {
  type @0 :Text;
  shape @1 :Shape;
  ids @2 :Column;
  index @3 :Buffer;
  columns @4 :List(NamedColumn);  # Those that `attributes` asked for.
}

struct Edges {
  type @0 :Text;  # With a leading ~ where they were followed backwards.
  edgeIds @1 :Column;
  src @2 :Nodes;  # Without columns, and in the shape of the edges.
  dst @3 :Nodes;
  columns @4 :List(NamedColumn);
}

struct Layer {
  nodes @0 :Nodes;
  edges @1 :Edges;  # Without dst, which is the nodes.
}

struct Subgraph {
  struct NodeSet {
    nodes @0 :Nodes;
    counts @1 :Buffer;
    seedIndex @2 :Buffer;
    batch @3 :Buffer;  # If it is disjoint.
  }
  struct EdgeSet {
    name @0 :Text;
    edgeIds @1 :Column;
    columns @2 :List(NamedColumn);
    counts @3 :Buffer;
    edgeIndex @4 :Buffer;  # Local positions: every neighbour, then every node drawn for.
  }
  nodes @0 :List(NodeSet);
  edges @1 :List(EdgeSet);
  pairs @2 :Buffer;       # From sampleLinks: every source, then every destination.
  pairLabels @3 :Buffer;  # Float32.
  seed @4 :UInt64;
}

struct Walks {
  types @0 :List(Text);  # Of each step, from the start. A walk is a row of as many.
  index @1 :Buffer;
  ids @2 :Column;        # Unless some are integers and others strings.
  seed @3 :UInt64;
}

struct ImportReport {
  rowsLoaded @0 :UInt64;
  rowsSkipped @1 :UInt64;
  nodesCreated @2 :UInt64;
  reasons @3 :List(Text);
  created @4 :List(Text);
  notes @5 :List(Text);
}

struct Items {
  struct Item {
    name @0 :Text;
    union {
      nodes @1 :Nodes;
      edges @2 :Edges;
      subgraph @3 :Subgraph;
      walks @4 :Walks;
    }
  }
  version @0 :Version;
  list @1 :List(Item);
}

struct Result {
  # A chain that ends in a sample and has aliases comes with items; all else comes with its table.
  table @0 :List(NamedColumn);
  aliases @1 :List(Text);
  items @2 :Items;
  rest @3 :Rest;
  message @4 :Text;
  report @5 :ImportReport;
  seed @6 :UInt64;
}

interface Rest {
  # What did not come with a result. The server keeps this for a connection's latest 1,024.
  table @0 () -> (table :List(NamedColumn));
  alias @1 (name :Text, attributes :List(Text)) -> (items :Items);
  tree @2 () -> (items :Items);
}

# Arguments

enum Missing {
  error @0;
  pad @1;
}

enum Strategy {
  uniform @0;
  weighted @1;
  topk @2;
  latest @3;
  labor @4;
  full @5;
}

enum Reduce {
  sum @0;
  mean @1;
  min @2;
  max @3;
  prod @4;
}

struct RandomSeed {
  # Without one, a call draws a fresh seed and gives it back.
  value @0 :UInt64;
}

struct Seeds {
  type @0 :Text;
  ids @1 :Column;
  missing @2 :Missing;
  shape @3 :Shape;
}

struct Cutoffs {
  times @0 :Column;
  perSeed @1 :Bool;
}

struct Limits {
  # What keeps edges out of a sample or a view.
  struct Condition {
    edge @0 :Text;
    condition @1 :Text;
  }
  struct Exclusion {
    edge @0 :Text;
    src @1 :Seeds;
    dst @2 :Seeds;
    edgeIds @3 :Column;  # Just these edges; without them, all between each pair.
  }
  where @0 :Text;
  whereByEdge @1 :List(Condition);
  before @2 :Cutoffs;
  inclusive @3 :Bool;
  window :union {
    none @4 :Void;
    integer @5 :Int64;
    nanoseconds @6 :Int64;
  }
  exclude @7 :List(Exclusion);
}

struct SampleOptions {
  strategy @0 :Strategy;
  replace @1 :Bool;
  weight @2 :Text;
  limits @3 :Limits;
  seed @4 :RandomSeed;
}

struct SubgraphPlan {
  edges @0 :List(Text);
  fanouts @1 :List(List(Int64));  # One list for all the edges, or one for each.
  options @2 :SampleOptions;
  disjoint @3 :Bool;
  maxNodes @4 :UInt64 = 0xffffffffffffffff;
}

struct NegativeOptions {
  enum Strategy {
    uniform @0;
    inDegree @1;
    nodeWeight @2;
  }
  struct Share {
    column @0 :Text;
    share @1 :Float64;
  }
  strategy @0 :Strategy;
  like @1 :Seeds;
  match @2 :List(Share);
  unique @3 :Bool;
  before @4 :Cutoffs;
  inclusive @5 :Bool;
  seed @6 :RandomSeed;
}

struct Run {
  params @0 :List(Param);
  seed @1 :RandomSeed;
  timeout @2 :Float64 = inf;  # In seconds. The server's own limit holds too.
  attributes @3 :List(Text);
}

struct Rows {
  type @0 :Text;
  table @1 :List(NamedColumn);
  options @2 :List(Param);     # Import options, as ImportOptions::set takes them.
  mayHaveOthers @3 :Bool;      # Whether columns that the type lacks are passed over.
}

# Calls. `attributes` names the columns that come with nodes and edges, as "COLUMN" or
# "TYPE.COLUMN". Without the list, all come; with an empty one, none.

interface Service {
  login @0 (token :Text) -> (database :Database, cancelKey :Data, maxMessageSize :UInt64);
  # Once, and within five seconds. A Unix socket needs a token only if the server was given one.
  cancel @1 (cancelKey :Data);
  # Interrupts the call that another connection is running.
}

interface Database {
  execute @0 (text :Text, run :Run, script :UInt64, each :Bool)
      -> (results :List(Result), failure :Text);
  # Gives the last statement's result. With `each` it gives them all, and the text of an exception
  # as `failure`. A BEGIN holds for this connection's later calls with the same `script`.
  inTransaction @1 (script :UInt64) -> (isOpen :Bool);
  snapshot @2 () -> (version :Version);
  transaction @3 () -> (transaction :Transaction);
  importAll @4 (imports :List(Import), script :UInt64, timeout :Float64 = inf)
      -> (reports :List(ImportReport));
  upload @5 (number :UInt32, offset :UInt64, data :Data);
  # Adds to the end of a buffer for the next call that is no upload. Numbers count up from 0, and
  # the start of buffer 0 drops all that was sent before.
  stats @6 () -> (table :List(NamedColumn));

  struct Import {
    ofEdges @0 :Bool;
    rows @1 :Rows;
  }
}

interface Transaction {
  # Releasing it without a commit rolls it back.
  enum Use {
    upsertNodes @0;
    deleteNodes @1;
    addEdges @2;
    updateEdges @3;
    deleteEdges @4;
  }
  struct Alteration {
    type @0 :Text;
    column @1 :ColumnDef;
    union {
      create @2 :Type;
      drop @3 :Void;
      addColumn @4 :Void;
      dropColumn @5 :Void;
      setRole @6 :Void;
    }
  }
  write @0 (use :Use, rows :Rows);
  alter @1 (change :Alteration);
  execute @2 (text :Text, run :Run) -> (result :Result);
  snapshot @3 () -> (version :Version);
  commit @4 () -> (version :UInt64, edgeIds :List(Buffer));
  # A call that failed before it has added nothing, and does not stop the commit.
}

interface Snapshot {
  getNodes @0 (nodes :Seeds, attributes :List(Text)) -> (nodes :Nodes);
  # Without ids, all of the type.
  getNodesAt @1 (type :Text, index :Buffer, missing :Missing, shape :Shape,
                 attributes :List(Text)) -> (nodes :Nodes);
  getEdges @2 (type :Text, edgeIds :Buffer, missing :Missing, shape :Shape,
               attributes :List(Text)) -> (edges :Edges);
  # Without edgeIds, all of the type.
  findEdges @3 (type :Text, src :Seeds, dst :Seeds, attributes :List(Text)) -> (edges :Edges);
  degrees @4 (nodes :Seeds, edge :Text) -> (degrees :Buffer);

  sampleLayers @5 (seeds :Seeds, metaPath :List(Text), fanouts :List(Int64),
                   options :SampleOptions, attributes :List(Text))
      -> (layers :List(Layer), seed :UInt64);
  aggregate @6 (seeds :Seeds, metaPath :List(Text), fanouts :List(Int64), column :Text,
                reduce :Reduce, options :SampleOptions)
      -> (values :Buffer, dim :UInt64, seed :UInt64);
  # A row of `dim` Float32 for each seed.
  sampleSubgraph @7 (seeds :List(Seeds), plan :SubgraphPlan, attributes :List(Text))
      -> (subgraph :Subgraph);
  inducedSubgraph @8 (nodes :List(Seeds), edges :List(Text), attributes :List(Text))
      -> (subgraph :Subgraph);
  sampleNegatives @9 (seeds :Seeds, edge :Text, k :Int64, options :NegativeOptions,
                      attributes :List(Text)) -> (nodes :Nodes, seed :UInt64);
  sampleLinks @10 (edge :Text, src :Seeds, dst :Seeds, negatives :Int64, plan :SubgraphPlan,
                   attributes :List(Text)) -> (subgraph :Subgraph);
  randomWalk @11 (seeds :Seeds, metaPath :List(Text), length :Int64, p :Float64 = 1,
                  q :Float64 = 1, restart :Float64, weighted :Bool, seed :RandomSeed)
      -> (walks :Walks);

  view @12 (limits :Limits) -> (version :Version);
  query @13 (text :Text, run :Run) -> (result :Result);
  prepare @14 (text :Text) -> (query :Query);
  complete @15 (text :Text) -> (start :UInt64, words :List(Text));
}

interface Query {
  run @0 (run :Run) -> (result :Result);
  batches @1 (run :Run, prefetch :UInt64, rank :UInt64, worldSize :UInt64 = 1, dropLast :Bool,
              start :UInt64) -> (batches :Batches, size :UInt64, seed :UInt64);
}

interface Batches {
  next @0 (run :Run) -> (result :Result);
  # Without a result after the last. Of `run`, only the timeout and the attributes count.
}
