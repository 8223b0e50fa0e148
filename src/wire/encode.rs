//! Writes our messages as JSON, byte for byte as `serde_json` would. That searches every field name
//! for something to escape, which was half the cost of an update; our names hold nothing.

use serde::Serialize;
use serde::ser::{
    Error as _, Impossible, SerializeMap, SerializeSeq, SerializeStruct, SerializeTuple, Serializer,
};
use serde_json::Error;

type Done = Result<(), Error>;

pub fn to_string(message: &impl Serialize, capacity: usize) -> Result<String, Error> {
    let mut writer = Writer(String::with_capacity(capacity));
    message.serialize(&mut writer)?;
    Ok(writer.0)
}

struct Writer(String);

impl Writer {
    #[inline(always)]
    fn put<const N: usize>(&mut self, pieces: [&str; N]) -> Done {
        pieces.into_iter().for_each(|piece| self.0.push_str(piece));
        Ok(())
    }

    fn open(&mut self, bracket: &str) -> Result<&mut Self, Error> {
        self.put([bracket]).map(|()| self)
    }

    /// Every item is followed by a comma, and the bracket replaces the last.
    fn close(&mut self, bracket: &str) -> Done {
        if self.0.ends_with(',') {
            self.0.pop();
        }
        self.put([bracket])
    }

    #[inline(always)]
    fn item(&mut self, value: &(impl Serialize + ?Sized), then: &str) -> Done {
        value.serialize(&mut *self)?;
        self.put([then])
    }
}

macro_rules! integers {
    ($($method:ident $type:ty),+) => {$(
        fn $method(self, value: $type) -> Done {
            self.put([itoa::Buffer::new().format(value)])
        }
    )+};
}

macro_rules! never_sent {
    ($($method:ident $(<$any:ident>)? ($($argument:ty),*) -> $output:ty;)+) => {$(
        fn $method$(<$any: Serialize + ?Sized>)?(self, $(_: $argument),*) -> Result<$output, Error> {
            Err(Error::custom(concat!("no message needs ", stringify!($method))))
        }
    )+};
}

impl Serializer for &mut Writer {
    type Ok = ();
    type Error = Error;
    type SerializeSeq = Self;
    type SerializeTuple = Self;
    type SerializeMap = Self;
    type SerializeStruct = Self;
    type SerializeTupleStruct = Impossible<(), Error>;
    type SerializeTupleVariant = Impossible<(), Error>;
    type SerializeStructVariant = Impossible<(), Error>;

    integers!(serialize_i8 i8, serialize_i16 i16, serialize_i32 i32, serialize_i64 i64, serialize_i128 i128);
    integers!(serialize_u8 u8, serialize_u16 u16, serialize_u32 u32, serialize_u64 u64);

    never_sent! {
        serialize_f32(f32) -> ();
        serialize_f64(f64) -> ();
        serialize_bytes(&[u8]) -> ();
        serialize_unit() -> ();
        serialize_unit_struct(&'static str) -> ();
        serialize_newtype_variant<T>(&'static str, u32, &'static str, &T) -> ();
        serialize_tuple_struct(&'static str, usize) -> Impossible<(), Error>;
        serialize_tuple_variant(&'static str, u32, &'static str, usize) -> Impossible<(), Error>;
        serialize_struct_variant(&'static str, u32, &'static str, usize) -> Impossible<(), Error>;
    }

    fn serialize_bool(self, value: bool) -> Done {
        self.put([if value { "true" } else { "false" }])
    }

    #[inline]
    fn serialize_str(self, text: &str) -> Done {
        // With no early exit this is vectorised, and for a constant it is no work at all.
        if text.bytes().fold(false, |found, it| found | (it < b' ') | (it == b'"') | (it == b'\\'))
        {
            return self.put([&serde_json::to_string(text)?]);
        }
        self.put(["\"", text, "\""])
    }

    fn serialize_char(self, value: char) -> Done {
        self.serialize_str(value.encode_utf8(&mut [0; 4]))
    }

    fn serialize_none(self) -> Done {
        self.put(["null"])
    }

    fn serialize_some<T: Serialize + ?Sized>(self, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_unit_variant(self, _: &'static str, _: u32, name: &'static str) -> Done {
        self.put(["\"", name, "\""])
    }

    fn serialize_newtype_struct<T: Serialize + ?Sized>(self, _: &'static str, value: &T) -> Done {
        value.serialize(self)
    }

    fn serialize_seq(self, _: Option<usize>) -> Result<Self, Error> {
        self.open("[")
    }

    fn serialize_tuple(self, _: usize) -> Result<Self, Error> {
        self.open("[")
    }

    fn serialize_map(self, _: Option<usize>) -> Result<Self, Error> {
        self.open("{")
    }

    fn serialize_struct(self, _: &'static str, _: usize) -> Result<Self, Error> {
        self.open("{")
    }
}

/// Each method writes an item and what follows it.
macro_rules! container {
    ($kind:ident $bracket:literal $(, $method:ident $(($name:ident))? $then:literal)+) => {
        impl $kind for &mut Writer {
            type Ok = ();
            type Error = Error;

            $(
                #[inline(always)]
                fn $method<T: Serialize + ?Sized>(&mut self, $($name: &'static str,)? value: &T) -> Done {
                    $(self.put(["\"", $name, "\":"])?;)?
                    self.item(value, $then)
                }
            )+

            fn end(self) -> Done {
                self.close($bracket)
            }
        }
    };
}

container!(SerializeSeq "]", serialize_element ",");
container!(SerializeTuple "]", serialize_element ",");
container!(SerializeMap "}", serialize_key ":", serialize_value ",");
container!(SerializeStruct "}", serialize_field(name) ",");
