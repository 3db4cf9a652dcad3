//! A class's supertypes, as far as they can be known without a compiler: from its file, the repository, and a table.

use std::sync::Arc;

use itertools::Itertools;

use super::{JavaFile, erase};

/// Gives the repository's files that are named after a class, the nearest first.
pub type FindClass<'a> = &'a (dyn Fn(&str) -> Vec<Arc<JavaFile>> + Sync);

/// Far more than any class has; ends the search in code where classes extend each other.
const MAX_SUPERTYPES: usize = 40;

/// Package, supertypes, and classes.
const WELL_KNOWN: &[(&str, &str, &str)] = &[
    ("java.lang", "", "Throwable"),
    ("java.lang", "Throwable", "Exception Error"),
    ("java.lang", "Error", "AssertionError OutOfMemoryError LinkageError"),
    ("java.lang", "Exception", "RuntimeException InterruptedException CloneNotSupportedException"),
    ("java.lang", "Exception", "ReflectiveOperationException"),
    ("java.lang", "ReflectiveOperationException", "ClassNotFoundException IllegalAccessException"),
    ("java.lang", "ReflectiveOperationException", "InstantiationException NoSuchFieldException NoSuchMethodException"),
    ("java.lang", "RuntimeException", "IllegalArgumentException IllegalStateException NullPointerException"),
    ("java.lang", "RuntimeException", "UnsupportedOperationException IndexOutOfBoundsException ArithmeticException"),
    ("java.lang", "RuntimeException", "ClassCastException SecurityException ArrayStoreException"),
    ("java.lang", "IllegalArgumentException", "NumberFormatException"),
    ("java.lang", "IndexOutOfBoundsException", "ArrayIndexOutOfBoundsException StringIndexOutOfBoundsException"),
    ("java.lang.reflect", "ReflectiveOperationException", "InvocationTargetException"),
    ("java.io", "Exception", "IOException"),
    ("java.io", "RuntimeException", "UncheckedIOException"),
    ("java.io", "IOException", "FileNotFoundException EOFException UnsupportedEncodingException"),
    ("java.io", "IOException", "InterruptedIOException ObjectStreamException"),
    ("java.net", "Exception", "URISyntaxException"),
    ("java.net", "IOException", "MalformedURLException UnknownHostException SocketException"),
    ("java.net", "InterruptedIOException", "SocketTimeoutException"),
    ("java.net", "SocketException", "ConnectException BindException"),
    ("java.nio.channels", "IllegalStateException", "ClosedSelectorException NotYetConnectedException"),
    ("java.nio.charset", "IllegalArgumentException", "UnsupportedCharsetException IllegalCharsetNameException"),
    ("java.nio.charset", "IOException", "CharacterCodingException"),
    ("java.nio.channels", "IOException", "ClosedChannelException"),
    ("java.nio.file", "IOException", "FileSystemException"),
    ("java.nio.file", "FileSystemException", "NoSuchFileException FileAlreadyExistsException"),
    ("java.nio.file", "IllegalArgumentException", "InvalidPathException"),
    ("java.rmi", "IOException", "RemoteException"),
    ("java.security", "Exception", "GeneralSecurityException"),
    ("java.security", "GeneralSecurityException", "NoSuchAlgorithmException KeyException KeyStoreException"),
    ("java.security", "KeyException", "InvalidKeyException KeyManagementException"),
    ("java.security.cert", "GeneralSecurityException", "CertificateException"),
    ("java.sql", "Exception", "SQLException"),
    ("java.text", "Exception", "ParseException"),
    ("java.time", "RuntimeException", "DateTimeException"),
    ("java.time.format", "DateTimeException", "DateTimeParseException"),
    ("java.util", "RuntimeException", "NoSuchElementException ConcurrentModificationException"),
    ("java.util.concurrent", "Exception", "ExecutionException TimeoutException BrokenBarrierException"),
    ("java.util.concurrent", "IllegalStateException", "CancellationException"),
    ("java.util.concurrent", "RuntimeException", "CompletionException RejectedExecutionException"),
    ("java.util.regex", "IllegalArgumentException", "PatternSyntaxException"),
    ("java.util.zip", "IOException", "ZipException"),
    ("javax.naming", "Exception", "NamingException"),
    ("javax.net.ssl", "IOException", "SSLException"),
    ("javax.xml.parsers", "Exception", "ParserConfigurationException"),
    ("javax.xml.stream", "Exception", "XMLStreamException"),
    ("org.hibernate", "RuntimeException", "HibernateException"),
    ("org.springframework.beans", "RuntimeException", "BeansException"),
    ("org.springframework.dao", "RuntimeException", "DataAccessException"),
    ("org.springframework.transaction", "RuntimeException", "TransactionException"),
    ("org.springframework.web.client", "RuntimeException", "RestClientException"),
    ("org.xml.sax", "Exception", "SAXException"),
    ("java.lang", "", "Iterable CharSequence"),
    ("java.lang", "CharSequence", "String StringBuilder"),
    ("java.util", "", "Map Iterator"),
    ("java.util", "Iterable", "Collection"),
    ("java.util", "Collection", "List Set Queue"),
    ("java.util", "List", "ArrayList Vector AbstractList"),
    ("java.util", "List Deque", "LinkedList"),
    ("java.util", "Set", "HashSet EnumSet SortedSet AbstractSet"),
    ("java.util", "HashSet", "LinkedHashSet"),
    ("java.util", "SortedSet", "NavigableSet"),
    ("java.util", "NavigableSet", "TreeSet"),
    ("java.util", "Queue", "Deque PriorityQueue"),
    ("java.util", "Deque", "ArrayDeque"),
    ("java.util", "Map", "HashMap EnumMap SortedMap AbstractMap Properties"),
    ("java.util", "HashMap", "LinkedHashMap"),
    ("java.util", "SortedMap", "NavigableMap"),
    ("java.util", "NavigableMap", "TreeMap"),
    ("java.util", "Iterator", "ListIterator"),
    ("java.util.concurrent", "", "Future Executor"),
    ("java.util.concurrent", "Map", "ConcurrentMap ConcurrentHashMap"),
    ("java.util.concurrent", "Queue", "BlockingQueue"),
    ("java.util.concurrent", "Future", "ScheduledFuture"),
    ("java.util.concurrent", "Future CompletionStage", "CompletableFuture"),
    ("java.util.concurrent", "Executor", "ExecutorService"),
    ("java.util.concurrent", "ExecutorService", "ScheduledExecutorService ThreadPoolExecutor"),
    ("java.io", "AutoCloseable", "Closeable"),
    ("java.io", "Closeable", "InputStream OutputStream Reader Writer"),
    ("java.io", "InputStream", "BufferedInputStream ByteArrayInputStream DataInputStream FileInputStream"),
    ("java.io", "OutputStream", "BufferedOutputStream ByteArrayOutputStream FileOutputStream PrintStream"),
    ("java.io", "Reader", "BufferedReader InputStreamReader StringReader"),
    ("java.io", "Writer", "BufferedWriter OutputStreamWriter PrintWriter StringWriter"),
    ("com.google.common.collect", "Collection", "ImmutableCollection"),
    ("com.google.common.collect", "List", "ImmutableList"),
    ("com.google.common.collect", "Set", "ImmutableSet"),
    ("com.google.common.collect", "Map", "ImmutableMap BiMap"),
];

/// The classes of `java.lang`, but for the kinds of exception.
const JAVA_LANG: &str = "\
    Appendable AutoCloseable Boolean Byte CharSequence Character Class ClassLoader ClassValue Cloneable Comparable \
    Compiler Deprecated Double Enum Error Exception Float FunctionalInterface IO InheritableThreadLocal Integer \
    Iterable Long Math Module ModuleLayer Number Object Override Package Process ProcessBuilder ProcessHandle \
    Readable Record Runnable Runtime RuntimePermission SafeVarargs ScopedValue SecurityManager Short \
    StackTraceElement StackWalker StrictMath String StringBuffer StringBuilder SuppressWarnings System Thread \
    ThreadDeath ThreadGroup ThreadLocal Throwable Void";

/// Names that projects often give to exceptions of their own, which need no import within their package.
const OFTEN_REUSED: &[&str] = &[
    "ParseException",
    "TimeoutException",
    "ExecutionException",
    "RemoteException",
    "InvalidKeyException",
    "ZipException",
];

/// A class's name and those of its known supertypes.
pub struct Lineage(Vec<String>);

impl Lineage {
    pub fn is_in_java_lang(name: &str) -> bool {
        JAVA_LANG.split(' ').contains(name) || well_known(name).is_some_and(|(package, _)| package == "java.lang")
    }

    pub fn is_well_known(name: &str) -> bool {
        well_known(name).is_some()
    }

    /// `ty` is the class as `file` spells it.
    pub fn of(ty: &str, file: &JavaFile, find: FindClass) -> Self {
        let mut lineage = Self(Vec::new());
        lineage.climb(ty.split('<').next().unwrap_or(ty), file, find);
        lineage
    }

    /// `None` unless every step up to `Throwable` is known.
    pub fn of_exception(ty: &str, file: &JavaFile, find: FindClass) -> Option<Self> {
        Some(Self::of(ty, file, find)).filter(|lineage| lineage.includes("Throwable"))
    }

    pub fn includes(&self, name: &str) -> bool {
        self.0.iter().any(|other| other == name)
    }

    pub fn is_checked(&self) -> bool {
        !self.includes("RuntimeException") && !self.includes("Error")
    }

    fn climb(&mut self, spelling: &str, file: &JavaFile, find: FindClass) {
        let name = erase(spelling);
        if self.includes(&name) || self.0.len() >= MAX_SUPERTYPES {
            return;
        }
        self.0.push(name.clone());
        let mut climb_in = |home: &JavaFile| {
            let mut classes = home.declarations.iter().filter(|class| class.is_type() && class.name == name);
            classes.next().map(|class| class.supertypes.iter().for_each(|ty| self.climb(ty, home, find)))
        };
        if spelling == name && climb_in(file).is_some() {
            return;
        }
        let path = file.import_of(&name).filter(|_| spelling == name).unwrap_or(spelling);
        let is_well_known = well_known(&name).is_some_and(|(package, _)| match path.strip_prefix(package) {
            _ if path == name => !OFTEN_REUSED.contains(&&*name) || file.package.is_empty(),
            rest => rest.and_then(|rest| rest.strip_prefix('.')) == Some(&name),
        });
        // A `Vector` that is not imported may be the package's own.
        let is_in_view = |(package, _): (&str, &str)| {
            path != name || package == "java.lang" || file.package.is_empty() || file.sees_package(package)
        };
        let is_surely_so = is_well_known && well_known(&name).is_some_and(is_in_view);
        match (!is_surely_so).then(|| home_of(path, file, find)).flatten() {
            Some(home) => climb_in(&home).unwrap_or_default(),
            None if is_well_known => self.0.extend(well_known_supertypes(&name).into_iter().map(str::to_owned)),
            None => {}
        }
    }
}

fn well_known_supertypes(name: &str) -> Vec<&'static str> {
    let parents = well_known(name).into_iter().flat_map(|(_, parents)| parents.split_whitespace());
    parents.flat_map(|parent| [vec![parent], well_known_supertypes(parent)].concat()).collect()
}

/// The package and the supertypes.
pub(super) fn well_known(name: &str) -> Option<(&'static str, &'static str)> {
    let row = WELL_KNOWN.iter().find(|(_, _, names)| names.split(' ').any(|known| known == name));
    row.map(|&(package, parent, _)| (package, parent))
}

/// The one file that declares the class which `file` means by `path`, such as `com.shop.Cart.Line` or `Cart`.
fn home_of(path: &str, file: &JavaFile, find: FindClass) -> Option<Arc<JavaFile>> {
    let top = path.split('.').find(|name| name.starts_with(char::is_uppercase))?;
    let package_in = |path: &str| Some(path.split_once(&format!(".{top}"))?.0.to_owned());
    let package = package_in(path).or_else(|| package_in(file.import_of(top)?));
    let is_meant = |home: &Arc<JavaFile>| match &package {
        Some(package) => home.package == *package,
        None => file.sees_package(&home.package),
    };
    find(top).into_iter().filter(is_meant).exactly_one().ok()
}
