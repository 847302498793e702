package dev.ticketlock.docs;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.commonmark.node.Code;
import org.commonmark.node.FencedCodeBlock;
import org.commonmark.node.Heading;
import org.commonmark.node.Image;
import org.commonmark.node.Link;
import org.commonmark.node.Node;
import org.commonmark.node.Text;
import org.commonmark.parser.IncludeSourceSpans;
import org.commonmark.parser.Parser;

/** One Markdown file of the manual. */
record Page(Path path, Node document) {
    static final Path ROOT = Path.of("..").toAbsolutePath().normalize();

    private static final Parser PARSER =
            Parser.builder().includeSourceSpans(IncludeSourceSpans.BLOCKS).build();

    static Page read(Path path) {
        try {
            return new Page(path, PARSER.parse(Files.readString(path)));
        } catch (IOException failure) {
            throw new UncheckedIOException(failure);
        }
    }

    /** The Markdown files in the root and in the directories directly below it. */
    static List<Page> all() throws IOException {
        try (Stream<Path> files =
                Files.find(ROOT, 2, (path, attributes) -> path.toString().endsWith(".md"))) {
            return files.sorted().map(Page::read).toList();
        }
    }

    List<Example> examples() {
        return below(document, FencedCodeBlock.class)
                .filter(block -> "java".equals(block.getInfo()))
                .map(block -> new Example(
                        this + ":" + (block.getSourceSpans().get(0).getLineIndex() + 1), block.getLiteral()))
                .toList();
    }

    List<String> linkTargets() {
        return Stream.concat(
                        below(document, Link.class).map(Link::getDestination),
                        below(document, Image.class).map(Image::getDestination))
                .toList();
    }

    /** As GitHub derives them from the headings. */
    List<String> anchors() {
        return below(document, Heading.class)
                .map(heading -> below(heading, Node.class).map(Page::literal).collect(Collectors.joining()))
                .map(text -> text.toLowerCase(Locale.ROOT)
                        .replaceAll("(?U)[^\\w -]", "")
                        .replace(' ', '-'))
                .toList();
    }

    private static String literal(Node node) {
        if (node instanceof Text text) {
            return text.getLiteral();
        }
        return node instanceof Code code ? code.getLiteral() : "";
    }

    private static <T> Stream<T> below(Node parent, Class<T> type) {
        List<Node> found = new ArrayList<>();
        for (Node child = parent.getFirstChild(); child != null; child = child.getNext()) {
            found.add(child);
            below(child, Node.class).forEach(found::add);
        }
        return found.stream().filter(type::isInstance).map(type::cast);
    }

    @Override
    public String toString() {
        return ROOT.relativize(path).toString();
    }
}
