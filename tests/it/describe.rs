//! `docmend describe`

use crate::support::Repo;

#[test]
fn writes_in_the_files_style_and_withholds_a_guess() {
    let getter = |name: &str, words: &str| {
        format!(
            "  /**\n   * Gets the {words}.\n   *\n   * @return the {words}\n   */\n  public int get{name}() {{ return 1; }}\n"
        )
    };
    let documented = [getter("Width", "width"), getter("Height", "height"), getter("Depth", "depth")].concat();
    let class = |member: &str| {
        format!(
            "public class Box {{\n{documented}{member}  public void frobnicate(Zork z) {{ z.xyzzy(); }}\n  @Override public String toString() {{ return name; }}\n}}\n"
        )
    };
    let repo = Repo::new();
    repo.commit("Box.java", class("  public int getMaxWeight() { return 1; }\n"));
    repo.sh("docmend describe").exits(0).says("of 2 methods without a comment, 1 got one");
    repo.sh("docmend describe --write Box.java").exits(0);
    assert_eq!(repo.read("Box.java"), class(&getter("MaxWeight", "max weight")));
}

#[test]
fn fits_a_borrowed_sentence_to_its_class() {
    let repo = Repo::new();
    let class = |name: &str, doc: &str| {
        format!("public class {name} {{\n{doc}\npublic void flushBuffer() {{ buffer.flush(); }}\n}}\n")
    };
    repo.write("CsvSink.java", class("CsvSink", "/** Flushes the buffer of this CSV sink. */"));
    repo.write("JsonSink.java", class("JsonSink", ""));
    repo.sh("docmend describe").exits(0).says("Flushes the buffer of this Json sink.");
}

#[test]
fn gives_a_fields_comment_to_its_accessors_in_a_file_that_is_not_tracked_yet() {
    let repo = Repo::new();
    repo.sh("docmend describe").exits(0).says("no Java file");
    let members = "/** The most guests that fit. */\nint cap;\npublic int getCap() { return cap; }\n\
        public Hall cap(int cap) { this.cap = cap; return this; }";
    repo.write("Hall.java", format!("public class Hall {{\n{members}\n}}\n"));
    let described = repo.sh("docmend describe").exits(0);
    described
        .says("Returns the most guests that fit.")
        .says("Sets the most guests that fit.")
        .says("@return this hall");
}

#[test]
fn has_words_for_type_parameters_short_names_and_common_exceptions() {
    let repo = Repo::new();
    let members = "/** Reads the value. */\npublic int readValue() { return value; }\n\
        public <T> T readValue(Connection c, int x) throws IOException { return c.read(x); }";
    repo.write("Hall.java", format!("public class Hall {{\n{members}\n}}\n"));
    repo.sh("docmend describe")
        .exits(0)
        .says("@param <T> the type of the result")
        .says("@param c the connection")
        .says("@param x the x")
        .says("@return the result")
        .says("@throws IOException if an I/O error occurs");
}

#[test]
fn takes_a_fields_comment_that_lacks_an_article_but_no_sentence() {
    let repo = Repo::new();
    let source = "public class Client {
  /** Timeout in milliseconds. */
  int timeout;
  /** Cache up to ten answers here. */
  Store cache;
  /** Whether retries are on. */
  boolean retrying;
  public int getTimeout() { return timeout; }
  public Store getCache() { return cache; }
  public void setRetrying(boolean retrying) { this.retrying = retrying; }
  public String toString() { return name; }
}";
    repo.commit("Client.java", source);
    repo.sh("docmend describe --write").exits(0).says("of 3 methods");
    let written = repo.read("Client.java");
    assert!(written.contains("Returns the timeout in milliseconds."), "{written}");
    assert!(written.contains("@param retrying whether retries are on"), "{written}");
    assert_eq!(written.matches("answers here").count(), 1, "{written}");
}

#[test]
fn borrows_no_purpose_from_a_method_that_does_something_else() {
    let repo = Repo::new();
    let members = "/**\n * Adds a pot to the rack.\n *\n * @param pot the pot to add\n */\n\
        public void addPot(Pot pot) { pots.add(pot); }\n\
        public void removePot(Pot pot) { pots.remove(pot); }\n\
        public Pot lastPot() { return pots.getLast(); }";
    repo.write("Rack.java", format!("public class Rack {{\n{members}\n}}\n"));
    repo.sh("docmend describe --write").exits(0).says("of 2 methods without a comment, 1 got one");
    let written = repo.read("Rack.java");
    assert!(written.contains("Removes a pot from the rack.\n *\n * @param pot the pot\n"), "{written}");
}

#[test]
fn gives_a_setters_short_parameter_the_fields_words() {
    let repo = Repo::new();
    repo.write(
        "Hall.java",
        "public class Hall {\n/** The most guests. */\nint cap;\npublic void setCap(int c) { cap = c; }\n}\n",
    );
    repo.sh("docmend describe").exits(0).says("@param c the most guests");
}
