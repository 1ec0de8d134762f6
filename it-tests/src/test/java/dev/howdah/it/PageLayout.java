package dev.howdah.it;

import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Path;

/** What must hold for every view of the page, at any width. */
final class PageLayout {
  private static final String FIND_FAULTS =
      """
      const width = document.documentElement.clientWidth;
      const faults = document.documentElement.scrollWidth > width ? ['the page scrolls sideways'] : [];
      const texts = document.createTreeWalker(document.body, NodeFilter.SHOW_TEXT);
      while (texts.nextNode()) {
        const text = texts.currentNode;
        const parent = text.parentElement;
        if (text.data.trim() === '' || !parent.checkVisibility()) {
          continue;
        }
        const range = document.createRange();
        range.selectNode(text);
        const box = range.getBoundingClientRect();
        const frame = (parent.closest('td, section, .figures > div') ?? document.body).getBoundingClientRect();
        if (box.width > 0 && (box.left < frame.left - 1 || box.right > Math.min(width, frame.right) + 1)) {
          faults.push('cut off: ' + text.data);
        }
        if (parseFloat(getComputedStyle(parent).fontSize) * (parent.getScreenCTM?.().a ?? 1) < 12) {
          faults.push('too small: ' + text.data);
        }
      }
      return faults;
      """;

  private PageLayout() {}

  /** Also leaves a picture under this name in {@code target/page}, to be looked at. */
  static void check(Browser browser, String name) throws IOException {
    browser.photograph(Path.of("target", "page", name + ".png"));
    assertThat(browser.run(FIND_FAULTS).getAsJsonArray().asList()).as(name).isEmpty();
    assertThat(browser.text("body"))
        .as(name)
        .doesNotContain("NaN", "undefined", "null", "false", "[object");
  }
}
