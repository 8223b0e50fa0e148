//! The macros that declare messages.

/// Declares the enum `Request`, with one row for each request:
///
/// - the variant, and the object that holds its fields, which must have an `id`;
/// - `name`: the request's `type` in JSON;
/// - `reply`: the `type` of its reply, unless it is refused;
/// - `read_only: true` if a read-only client may send it. Without that, it counts as a write.
macro_rules! requests {
    ($(
        $variant:ident($fields:ty) {
            name: $name:literal, reply: $reply:literal $(, read_only: $read_only:literal)?
        }
    )+) => {
        /// A message from a client to the daemon.
        #[derive(Debug)]
        #[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS), serde(tag = "type"))]
        pub enum Request {
            $(#[cfg_attr(test, serde(rename = $name))] $variant($fields)),+
        }

        impl Request {
            /// Every request's `type`, in the order in which error messages list them.
            pub const TYPES: &[&str] = &[$($name),+];

            /// Every request's `type`, with that of its reply.
            #[cfg(test)]
            pub const REPLIES: &[(&str, &str)] = &[$(($name, $reply)),+];

            /// Reads the fields of a request whose `type` is `name`. Serde's own reading of a
            /// tagged enum would lose the path of an error.
            pub(super) fn from_fields<'de, D: serde::Deserializer<'de>>(
                name: &str,
                fields: D,
            ) -> Result<Self, D::Error> {
                match name {
                    $($name => serde::Deserialize::deserialize(fields).map(Self::$variant),)+
                    _ => Err(serde::de::Error::custom("there is no such type")),
                }
            }

            /// Whether a read-only client may send it.
            pub const fn is_read_only(&self) -> bool {
                match self {
                    $(Self::$variant(_) => false $(|| $read_only)?),+
                }
            }

            pub const fn take_id(&mut self) -> Option<RequestId> {
                match self {
                    $(Self::$variant(fields) => fields.id.take()),+
                }
            }
        }
    };
}

/// Declares objects that clients write. They refuse unknown fields.
macro_rules! incoming {
    ($($object:item)+) => {$(
        #[derive(Clone, Debug, serde::Deserialize)]
        #[serde(deny_unknown_fields)]
        #[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS), ts(optional_fields = nullable))]
        $object
    )+};
}

/// Declares types that the daemon writes, and that our own client reads.
macro_rules! outgoing {
    ($($type:item)+) => {$(
        #[derive(Clone, Debug, PartialEq, Eq, serde::Serialize, serde::Deserialize)]
        #[cfg_attr(test, derive(schemars::JsonSchema, ts_rs::TS))]
        $type
    )+};
}

pub(super) use {incoming, outgoing, requests};
