//! What can be known of an exception class without a compiler: the JDK's, and those that the file declares.

use crate::java::{JavaFile, erase};

/// Package, superclass, and classes.
const JDK: &[(&str, &str, &str)] = &[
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
    ("java.nio.charset", "IOException", "CharacterCodingException"),
    ("java.nio.channels", "IOException", "ClosedChannelException"),
    ("java.nio.file", "IOException", "FileSystemException"),
    ("java.nio.file", "FileSystemException", "NoSuchFileException FileAlreadyExistsException"),
    ("java.rmi", "IOException", "RemoteException"),
    ("java.security", "Exception", "GeneralSecurityException"),
    ("java.security", "GeneralSecurityException", "NoSuchAlgorithmException KeyException KeyStoreException"),
    ("java.security", "KeyException", "InvalidKeyException KeyManagementException"),
    ("java.security.cert", "GeneralSecurityException", "CertificateException"),
    ("java.sql", "Exception", "SQLException"),
    ("java.text", "Exception", "ParseException"),
    ("java.util", "RuntimeException", "NoSuchElementException ConcurrentModificationException"),
    ("java.util.concurrent", "Exception", "ExecutionException TimeoutException BrokenBarrierException"),
    ("java.util.zip", "IOException", "ZipException"),
    ("javax.naming", "Exception", "NamingException"),
    ("javax.net.ssl", "IOException", "SSLException"),
    ("javax.xml.parsers", "Exception", "ParserConfigurationException"),
    ("javax.xml.stream", "Exception", "XMLStreamException"),
    ("org.xml.sax", "Exception", "SAXException"),
];

/// Names that projects often give to exceptions of their own, which need no import within their package.
const OFTEN_REUSED: &[&str] = &[
    "ParseException",
    "TimeoutException",
    "ExecutionException",
    "RemoteException",
    "InvalidKeyException",
    "ZipException",
];

/// An exception's name and those of its superclasses, up to `Throwable`.
pub struct Lineage(Vec<String>);

impl Lineage {
    /// `None` unless every step is known. `ty` is the name as the file spells it.
    pub fn of(ty: &str, file: &JavaFile) -> Option<Self> {
        let mut names = Vec::new();
        let mut ty = ty;
        while let Some(class) = file.declarations.iter().find(|class| class.is_type() && class.name == ty) {
            if names.contains(&class.name) {
                return None;
            }
            names.push(class.name.clone());
            ty = class.supertypes.first()?;
        }
        let mut name = erase(ty);
        if !is_from_jdk(ty, &name, file) {
            return None;
        }
        while let Some((_, parent)) = jdk_class(&name) {
            names.push(std::mem::replace(&mut name, parent.to_owned()));
        }
        Some(Self(names))
    }

    pub fn includes(&self, name: &str) -> bool {
        self.0.iter().any(|other| other == name)
    }

    pub fn is_checked(&self) -> bool {
        !self.includes("RuntimeException") && !self.includes("Error")
    }
}

/// The package and the superclass.
fn jdk_class(name: &str) -> Option<(&'static str, &'static str)> {
    JDK.iter()
        .find(|(_, _, names)| names.split(' ').any(|known| known == name))
        .map(|&(package, parent, _)| (package, parent))
}

fn is_from_jdk(spelling: &str, name: &str, file: &JavaFile) -> bool {
    let Some((package, _)) = jdk_class(name) else { return false };
    let imported = file.imports.iter().map(String::as_str).find(|import| import.rsplit('.').next() == Some(name));
    match Some(spelling).filter(|spelling| spelling.contains('.')).or(imported) {
        Some(qualified) => qualified == format!("{package}.{name}"),
        None => !OFTEN_REUSED.contains(&name) || file.package.is_empty(),
    }
}
