package dev.gq.physical.lookup;

import dev.gq.physical.adjacency.KeyShift;
import dev.gq.physical.adjacency.ReadCache;
import dev.gq.physical.derive.Run;
import dev.gq.physical.table.StoredTable;
import java.io.Serializable;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Each node's neighbours over some edge tables. Safe to share between threads. */
public final class NeighborLists extends Paged<NeighborLists.Page> {
  /**
   * One edge table, followed one way.
   *
   * @param tag the bits that tell its edges from those of other legs
   */
  public record Leg(StoredTable edges, boolean reversed, long tag, Ends ends)
      implements Serializable {
    public Leg(StoredTable edges, boolean reversed, long tag) {
      this(edges, reversed, tag, new Ends(KeyShift.NONE, KeyShift.NONE, KeyShift.NONE));
    }
  }

  /**
   * How the lists number their nodes. An edge is left out if either shift lacks its end.
   *
   * @param near from a stored end to the node whose list it is
   * @param far from a stored end to the entry of a list
   * @param across from the node of a list to the same node as an entry
   */
  public record Ends(KeyShift near, KeyShift far, KeyShift across) implements Serializable {}

  /**
   * The union of the legs. Without edges each neighbour comes once. With them each edge comes once,
   * even a self-loop that two opposite legs see.
   */
  public record Source(List<Leg> legs, int fromKeyBound, boolean withEdges)
      implements Serializable {
    public Source {
      legs = legs.stream().distinct().toList();
    }

    /** An estimate, were all pages resident. */
    public long bytes() {
      long edges = legs.stream().mapToLong(leg -> leg.edges().rowCount()).sum();
      return (long) Integer.BYTES * fromKeyBound
          + edges * (Integer.BYTES + (withEdges ? Long.BYTES : 0));
    }

    /** Whether a page can be read without scanning a large table. */
    public boolean isPaged() {
      return legs.stream().map(Leg::edges).allMatch(RangeReader::isPaged);
    }
  }

  /** The lists of consecutive nodes. Nobody may change the arrays. */
  public static final class Page {
    /** A node's list runs from {@code offsets[node & MASK]} up to the next offset. */
    public final int[] offsets;

    /** Ascending within a list. */
    public final int[] targets;

    /** Beside each target, its edge's key and its leg's tag; empty unless edges were asked for. */
    public final long[] edges;

    /** Whether each node has one neighbour, so that the offsets need not be read. */
    public final boolean isOneEach;

    Page(int[] offsets, int[] targets, long[] edges) {
      this.isOneEach = IntStream.range(0, offsets.length).allMatch(slot -> offsets[slot] == slot);
      this.offsets = offsets;
      this.targets = targets;
      this.edges = edges;
    }

    long bytes() {
      return targets.length == 0
          ? 0
          : Integer.BYTES * ((long) offsets.length + targets.length)
              + (long) Long.BYTES * edges.length;
    }
  }

  private final @Nullable Page[] pages;

  /** The latest of the equal sources, since the settings may give other credentials. */
  private volatile Source source;

  private NeighborLists(Source source, @Nullable Page[] pages) {
    super(source, pages);
    this.pages = pages;
    this.source = source;
  }

  public static NeighborLists of(Source source) {
    NeighborLists lists =
        ReadCache.INSTANCE.get(
            source,
            NeighborLists.class,
            () -> new NeighborLists(source, new Page[Pages.count(source.fromKeyBound())]));
    lists.source = source;
    return lists;
  }

  /** The page of a node whose key is below the source's bound. */
  public Page page(int node) {
    Page page = pages[node >>> Pages.BITS];
    return page != null ? page : load(node >>> Pages.BITS);
  }

  @Override
  List<Page> read(int first, int end) {
    Source current = source;
    List<ListsBuilder> builders =
        Stream.generate(() -> new ListsBuilder(current.withEdges())).limit(end - first).toList();
    for (Leg leg : current.legs()) {
      boolean skipsLoops =
          leg.reversed()
              && current.legs().stream()
                  .anyMatch(other -> !other.reversed() && other.edges().equals(leg.edges()));
      Ends ends = leg.ends();
      boolean moves = !ends.across().movesNothing();
      RangeReader.Sink sink =
          (node, target, edge) -> {
            if (!skipsLoops || (moves ? ends.across().apply(node) : node) != target) {
              builders
                  .get((node >>> Pages.BITS) - first)
                  .add(node & Pages.MASK, target, leg.tag() | edge);
            }
          };
      for (KeyShift.Stretch stored :
          ends.near().leadingTo(Pages.firstKey(first), Pages.firstKey(end))) {
        new RangeReader(leg.edges())
            .entries(
                new Run.Adjacency(leg.reversed()), stored, ends.far(), current.withEdges(), sink);
      }
    }
    return builders.stream().map(ListsBuilder::build).toList();
  }

  @Override
  long bytesOf(Page page) {
    return page.bytes();
  }

  @Override
  boolean isPaged() {
    return source.isPaged();
  }

  @Override
  long totalBytes() {
    return source.bytes();
  }
}
