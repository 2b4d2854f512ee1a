package io.belfry.client;

import java.util.Collections;
import java.util.Iterator;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Function;

/** The items of a paged list. A page is fetched when it is needed; each iteration starts anew. */
record Pages<P, T>(
    String firstToken,
    Function<String, P> fetch,
    Function<P, List<T>> items,
    Function<P, String> nextToken)
    implements Iterable<T> {
  @Override
  public Iterator<T> iterator() {
    return new Iterator<>() {
      private Iterator<T> current = Collections.emptyIterator();
      private String token = firstToken;
      private boolean morePages = true;

      @Override
      public boolean hasNext() {
        while (!current.hasNext() && morePages) {
          P page = fetch.apply(token);
          current = items.apply(page).iterator();
          token = nextToken.apply(page);
          morePages = !token.isEmpty();
        }
        return current.hasNext();
      }

      @Override
      public T next() {
        if (!hasNext()) {
          throw new NoSuchElementException();
        }
        return current.next();
      }
    };
  }
}
