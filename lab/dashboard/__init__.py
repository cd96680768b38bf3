"""The Streamlit app. Its pages only arrange the experiments' tables and figures."""
